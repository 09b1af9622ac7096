// expect: memory-leak
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    for (int i = 0; i < 5; i++) {
        char *text;
        size_t size = 0;
        FILE *file = open_memstream(&text, &size);
        fputs("hi", file);
        fclose(file); // @allocated
        BUG(, free(text));
    }
}
