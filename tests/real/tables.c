/* Counts words with uthash, and ranks them with stb_ds. */
#include <stdio.h>
#include <stdlib.h>
#include <uthash.h>

#define STB_DS_IMPLEMENTATION
#include <stb_ds.h>

struct word {
    char *text;
    int count;
    UT_hash_handle hh;
};

static int by_count(const struct word *a, const struct word *b)
{
    return a->count != b->count ? b->count - a->count : strcmp(a->text, b->text);
}

int main(void)
{
    struct word *words = NULL, *word, *next;
    for (unsigned i = 0, state = 1; i < 6000; i++) {
        char text[8] = {0};
        state = state * 1103515245U + 12345;
        for (unsigned length = 0; length < 2 + (state >> 30); length++)
            text[length] = (char)('a' + (state >> (10 + 4 * length)) % 5);
        HASH_FIND_STR(words, text, word);
        if (!word) {
            word = calloc(1, sizeof *word);
            word->text = strdup(text);
            HASH_ADD_KEYPTR(hh, words, word->text, strlen(text), word);
        }
        word->count++;
    }
    HASH_SORT(words, by_count);
    printf("%u words, first %s %d\n", HASH_COUNT(words), words->text, words->count);

    struct {
        int key, value;
    } *by_frequency = NULL;
    int *counts = NULL;
    HASH_ITER(hh, words, word, next)
    {
        int so_far = hmget(by_frequency, word->count);
        hmput(by_frequency, word->count, so_far + 1);
        arrput(counts, word->count);
        HASH_DEL(words, word);
        free(word->text);
        free(word);
    }
    printf("%d counts, %d once\n", (int)hmlen(by_frequency), hmget(by_frequency, 1));
    hmfree(by_frequency);
    arrfree(counts);
    return 0;
}
