#include <stdlib.h>
#include <string.h>

int main(void)
{
    for (size_t length = 0; length < 40; length++) {
        char *a = malloc(64), b[64];
        memset(a + length % 8, 'x', length);
        a[length % 8 + length] = 0;
        const char *text = a + length % 8;
        strcpy(b, text);
        if (strlen(text) != length || strcmp(b, text) != 0 || strchr(text, 'y') ||
            strncmp(b, text, 60) != 0 || strnlen(b, 60) != length)
            abort();
        free(a);
    }
}
