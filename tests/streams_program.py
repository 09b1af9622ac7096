"""Writes seeded programs that mix every way to write, read and seek."""

import random

HEAD = """#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define SHOW(value) printf("%d:%ld ", __LINE__, (long)(value))
static char text[1500], got[1500], *line;
static size_t size;
static FILE *f;
int main(void) {
int n;
for (size_t i = 0; i < sizeof text - 1; i++) text[i] = i % 37 ? '0' + i * 7 % 75 : '\\n';
"""


def writes(chance, to):
    size = chance.choice([0, 1, 2, 30, 1023, 1024, 1400])
    tail = f"text + {1499 - size}"
    ways = [f"fputc({size}, {to});", f"putc(',', {to});", f"fputs({tail}, {to});"]
    ways += [f"fwrite(text, 1, {size}, {to});", f'fprintf({to}, "%d %.9s", {size}, {tail});']
    ways += [f'fprintf({to}, ";");', f"fflush({to});", f"putc_unlocked('u', {to});"]
    if to == "stdout":
        ways += ["putchar('a');", f"puts({tail});", 'printf(",");', 'printf("%c", 250);']
        ways += [f"fflush(stdout); SHOW(write(1, text, {size}));"]
    return chance.choice(ways)


def reads(chance, source):
    size = chance.choice([1, 2, 40, 1024, 1400])
    ways = [f"SHOW(fgetc({source}));", f"SHOW(ungetc(getc({source}), {source}));"]
    ways += [f"fwrite(got, 1, fread(got, 1, {size}, {source}), stdout);"]
    ways += [f"if (fgets(got, {size}, {source})) puts(got);", f"SHOW(!feof({source}));"]
    ways += [f"SHOW(getline(&line, &size, {source}));", f"clearerr({source});"]
    ways += [f'n = 0; SHOW(fscanf({source}, "%3d", &n)); SHOW(n);']
    ways += [f'if (fscanf({source}, "%9s", got) > 0) puts(got);']
    return chance.choice(ways + ["SHOW(getchar());"] * (source == "stdin"))


def seeks(chance):
    offset = chance.choice([0, 1, 100, 1024])
    ways = [f"SHOW(fseek(f, {offset}, SEEK_SET));", "SHOW(fseek(f, 0, SEEK_END));", "rewind(f);"]
    ways += [
        f"SHOW(fseek(f, {offset}, SEEK_CUR));",
        "{ fpos_t p; fgetpos(f, &p); fsetpos(f, &p); }",
    ]
    return chance.choice(ways) + " SHOW(ftell(f));"


def one_file(chance):
    """C asks for a seek between reading and writing, so each burst starts with one."""
    mode = chance.choice(["w", "w+", "a", "a+", "r", "r+"])
    rows = [f'f = fopen("{chance.choice("xy")}", "{mode}");']
    rows += chance.choice([[], [], ["setbuf(f, NULL);"], ["setvbuf(f, NULL, _IOLBF, 100);"]])
    for _ in range(chance.randrange(1, 6)):
        rows.append(seeks(chance))
        is_reading = mode == "r" or ("+" in mode and chance.random() < 0.5)
        for _ in range(chance.randrange(4)):
            rows.append((reads if is_reading else writes)(chance, "f"))
            rows.append(writes(chance, chance.choice(["stdout", "stdout", "stderr"])))
    return rows + [reads(chance, "stdin") for _ in range(3)]


def streams_program(seed):
    chance = random.Random(seed)
    rows = ['fclose(fopen("x", "w")); fclose(fopen("y", "w"));']
    for _ in range(11):
        rows += one_file(chance) + ["SHOW(fclose(f));"]
    rows += one_file(chance) + [chance.choice(["return %d;", "exit(%d);"]) % chance.randrange(90)]
    return HEAD + "\n".join(rows) + "\n}\n"
