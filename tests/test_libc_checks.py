"""Calls of libc that touch one item too many. One program makes them all, and goes on."""
import pytest
from support import cordon, json_of

SET_UP = """
wchar_t *w = malloc(16), *ok = calloc(9, 4), *end; char *b = malloc(4), *text = calloc(9, 1);
const wchar_t *wide = L"abcd"; const char *narrow = "abcd"; struct tm day = {.tm_mday = 1};
FILE *closed = fmemopen(text, 9, "r"); fclose(closed); fpos_t place = 0; wchar_t *none = malloc(0);
"""
AGAIN = "wmemset(w, '1', 4), memset(b, '1', 4), wcscpy(ok, L\"11111\"), wide = L\"abcd\";"
CALLS = """wcscpy(w, wide); wcpcpy(w, wide); wcscat(w + 0 * (w[2] = 0), wide + 2)
wcsncpy(w, L"", 5); wcpncpy(w, L"", 5); wcsncat(w + 0 * (w[2] = 0), wide, 2); wcsxfrm(w, wide, 9)
wmemcpy(w, ok, 5); wmemcpy(ok, w, 5); wmemmove(w, ok, 5); wmemcmp(w, ok, 5); wmemset(w, 0, 5)
wcscmp(w, ok); wcscoll(ok, w); wcscasecmp(w, ok); wcsncmp(w, ok, 5); wcsncasecmp(ok, w, 5)
wcsrchr(w, 'x'); wcstok(w, L"x", &end); wcslen(w); wcsnlen(w, 5); wmemchr(w, 'x', 5); wcschr(w, 'x')
wcspbrk(w, L"x"); wcsstr(w, L"xy"); wcsspn(w, L"1"); wcscspn(w, L"x"); free(wcsdup(w))
wcstol(w, 0, 10); wcstoul(w, 0, 10); wcstoll(w, 0, 10); wcstoull(w, 0, 10); wcstof(w, 0); \
wcstod(w, 0)
wcsftime(w, 9, L"%Y", &day); mbstowcs(w, narrow, 9); mbstowcs(ok, b, 9); wcstombs(b, wide, 9)
mbsrtowcs(w, &narrow, 9, 0); mbsnrtowcs(w, &narrow, 9, 9, 0); wcsrtombs(b, &wide, 9, 0)
wcsnrtombs(b, &wide, 9, 9, 0); mbtowc(none, "a", 1); mbrtowc(none, "a", 1, 0); mblen(b + 4, 1)
mbrlen(b + 4, 1, 0); wctomb(b + 4, 'a'); wcrtomb(b + 4, 'a', 0); *b = bcmp(b, text, 5); bzero(b, 5)
explicit_bzero(b, 5); bcopy(text, b, 5); swab(text, b, 6)
*b = !index(b, 'x'); *b = !rindex(b, 'x')
strverscmp(b, text); strerror_r(1, b, 99); strptime(b, "%Y", &day); setenv("a", b, 1)
fflush(closed); (fileno)(closed); rewind(closed); (clearerr)(closed); fgetpos(closed, &place)
fsetpos(closed, &place); fseeko(closed, 0, 0); ftello(closed); ftell(closed); \
fprintf(closed, "%d", 1)
fscanf(closed, "%c", b); fread(b, 1, 1, closed); fwrite(b, 1, 1, closed); fgets(b, 2, closed)
*b = atoi(memcpy(b + 3, "-", 1)); malloc_usable_size(text + 1); fmemopen(b, 5, "r"); \
freopen("a", "r", closed)""".replace(
    "\n", "; "
).split(
    "; "
)


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
def test_each_call_is_a_finding_at_its_line(program, board, tmp_path):
    headers = "".join(f"#include <{name}.h>\n" for name in ("wchar", "time", "unistd", "malloc"))
    for calls in (CALLS[:40], CALLS[40:]):  # a small board tells only so many findings apart
        body = SET_UP.replace("\n", " ") + "\n".join(f"{AGAIN} {call};" for call in calls)
        words = [
            "--keep-going",
            "--leaks=none",
            "--uninit=off",
            "-w",
            "-fno-builtin",
            "-D_GNU_SOURCE",
        ]
        report = json_of(tmp_path, "run", program(body, headers), "--board", board, *words)
        lines = {finding["sites"][0]["line"] for finding in report["findings"]}
        assert [call for line, call in enumerate(calls, 1) if line not in lines] == []


def test_what_the_environment_drops_is_no_leak(program):
    body = 'setenv("a", "1", 1); setenv("a", "longer", 1); putenv("b=2"); unsetenv("b");'
    assert cordon("run", program(body)).returncode == 0
