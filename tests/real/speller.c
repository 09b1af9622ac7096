/* Prints the words of its input that are not in the file `dictionary`. */
#include <stdio.h>
#include <uthash.h>

struct word {
    UT_hash_handle hh;
    char text[];
};

int main(void)
{
    struct word *words = NULL, *word, *next;
    char text[64];
    FILE *dictionary = fopen("dictionary", "r");
    while (dictionary && fscanf(dictionary, "%63s", text) == 1) {
        word = calloc(1, sizeof *word + strlen(text) + 1);
        memcpy(word->text, text, strlen(text));
        HASH_ADD_KEYPTR(hh, words, word->text, strlen(text), word);
    }
    while (scanf("%63s", text) == 1) {
        HASH_FIND_STR(words, text, word);
        if (!word)
            puts(text);
    }
    printf("%u words\n", HASH_COUNT(words));
    HASH_ITER(hh, words, word, next)
    {
        HASH_DEL(words, word);
        free(word);
    }
    return !dictionary || fclose(dictionary);
}
