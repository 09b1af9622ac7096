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

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    int count = wprintf(L"%-4ls|%s|%zu|%.2f€\n", L"é", "narrow", sizeof(int), 0.125);
    count += fwprintf(stdout, L"%lc\n", L'ß');
    return count + print_twice(L"%2$d %1$ls\n", L"x", 3);
}
