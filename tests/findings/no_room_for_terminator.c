// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    const char *word = UNKNOWN(&"thirteen-long"[0]);
    char *copy = malloc(strlen(word) + BUG(0, 1)); // @allocated
    strcpy(copy, word);                            // @access
    puts(copy);
    free(copy);
}
