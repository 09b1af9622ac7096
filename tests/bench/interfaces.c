/* Instructions for each of COUNT items, through the interfaces that programs call. */
#include <cordon.h>
#include <setjmp.h>
#include <stdlib.h>

#include "clock.h"

static _Alignas(8) char memory[COUNT][16];
static jmp_buf place;

static void pool(void)
{
    cordon_pool(memory, sizeof memory);
    for (int i = 0; i < COUNT; i++)
        cordon_pool_take(memory[i], 16);
    for (int i = 0; i < COUNT; i++)
        cordon_pool_give(memory[i]);
    for (int i = 0; i < COUNT; i++)
        cordon_pool_take(memory[i], 16);
}

static void write_file(void)
{
    FILE *file = fmemopen(memory, sizeof memory, "w");
    for (int i = 0; i < COUNT; i++)
        fputc('a', file);
    fclose(file);
}

static void read_file(void)
{
    FILE *file = fmemopen(memory, COUNT, "r");
    while (fgetc(file) != EOF) {
    }
    fclose(file);
}

static void open_files(void)
{
    for (int i = 0; i < COUNT; i++)
        fclose(fmemopen(memory, 1, "r"));
}

__attribute__((noipa)) static void use(char *bytes)
{
    *bytes = 0;
}

__attribute__((noipa)) static void with_array(int jumps)
{
    char own[20];
    use(own);
    if (jumps)
        longjmp(place, 1);
}

static void calls(void)
{
    for (int i = 0; i < COUNT; i++)
        with_array(0);
}

static void jumps(void)
{
    for (volatile int i = 0; i < COUNT; i++)
        if (!setjmp(place))
            with_array(1);
}

#define ROW(name) printf(#name " %u\n", COST(name, 0, 0))

int main(void)
{
    with_array(0);
    ROW(write_file), ROW(read_file), ROW(open_files), ROW(calls), ROW(jumps), ROW(pool);
    exit(0);
}
