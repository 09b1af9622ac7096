/* stb formats a C text, and splits it into tokens again. */
#include <stdio.h>
#include <stdlib.h>

#define STB_SPRINTF_IMPLEMENTATION
#define STB_C_LEXER_IMPLEMENTATION
#include <stb_c_lexer.h>
#include <stb_sprintf.h>

int main(void)
{
    enum {
        ROWS = 1000
    };
    char *text = malloc(ROWS * 80), *end = text, store[64];
    for (int i = 0; i < ROWS; i++)
        end += stbsp_sprintf(end, "if (count_%d >= %#x) name = \"row %-5d\"; /* note */\n", i,
                             i * 77, i);
    stb_lexer lexer;
    unsigned sum = 0;
    stb_c_lexer_init(&lexer, text, end, store, sizeof store);
    while (stb_c_lexer_get_token(&lexer))
        sum = sum * 31 + (unsigned)lexer.token;
    printf("%u\n", sum);
    free(text);
    return 0;
}
