/* The input is a format, a zero, and text to scan. Every argument points to one large buffer. */
#include <setjmp.h>

#include "harness.h"
#include "kernel/libc/print.h"
#include "kernel/libc/scan.h"

static _Alignas(8) char buffer[8192];
static const char *input;
static jmp_buf enough;

static void count_only(struct printer *self, const char *text, size_t length)
{
    static char copy[8192];
    memcpy(copy, text, length);
    if (self->count > 4000)
        longjmp(enough, 1);
}

static int get_byte(struct scanner *self)
{
    (void)self;
    return *input ? (uint8_t)*input++ : -1;
}

static void unget_byte(struct scanner *self, int byte)
{
    (void)self;
    EXPECT((uint8_t) * --input == byte);
}

static void walk(const char *text, ...)
{
    va_list list;
    va_start(list, text);
    memset(buffer, 0, sizeof buffer);
    if (!setjmp(enough))
        print_checked(&(struct printer){count_only, 0}, text, list, HERE);
    (void)scan_checked(&(struct scanner){get_byte, unget_byte}, text, list, HERE);
    va_end(list);
}

#define FOUR(x) x, x, x, x

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    machine_reset();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, MIN(size, 64));
    size_t skipped = MIN(strlen(text) + 1, size);
    char *rest = strndup((const char *)bytes + skipped, MIN(size - skipped, 1000));
    double real = 0;
    memcpy(&real, bytes + size - MIN(size, 8), MIN(size, 8));
    input = rest;
    walk(text, FOUR(real), FOUR(real), FOUR(FOUR(FOUR(FOUR(buffer)))), FOUR(FOUR(FOUR(buffer))));
    free(text);
    free(rest);
    return 0;
}
