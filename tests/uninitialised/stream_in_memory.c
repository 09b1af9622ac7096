#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("abc", stream);
    fclose(stream);
    int wrong = size != 3 || strcmp(text, "abc") != 0;
    free(text);
    return wrong;
}
