/* A stream takes narrow or wide text, but not both, so these have a program of their own. */
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

static int print_twice(const wchar_t *text, ...)
{
    va_list list;
    va_start(list, text);
    int count = vwprintf(text, list);
    va_end(list);
    va_start(list, text);
    count += vfwprintf(stderr, text, list);
    va_end(list);
    return count;
}

static int scan_three_ways(const wchar_t *text, ...)
{
    va_list list, second, third;
    va_start(list, text);
    va_copy(second, list);
    va_copy(third, list);
    int count = vswscanf(L"1", text, list) + vwscanf(text, second) + vfwscanf(stdin, text, third);
    va_end(third), va_end(second), va_end(list);
    return count;
}

static void copy_input(void)
{
    wchar_t line[8];
    int number;
    double real;
    int count = scan_three_ways(L"%d", &number);
    count += wscanf(L"%lf", &real);
    count += fwscanf(stdin, L"%3ls", line);
    count += swscanf(L" €uro", L"%2ls", line);
    wprintf(L"%d %d %g %ls", count, number, real, line);
    putwchar(getwchar()), ungetwc(L'é', stdin), putwc(getwc(stdin), stdout),
        fputwc(fgetwc(stdin), stdout);
    while (fgetws(line, 8, stdin))
        fputws(line, stdout), putwchar(L'|');
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    int count = wprintf(L"%-4ls|%s|%zu|%.2f€\n", L"é", "narrow", sizeof(int), 0.125);
    count += fwprintf(stdout, L"%lc\n", L'ß');
    copy_input();
    return count + print_twice(L"%2$d %1$ls\n", L"x", 3);
}
