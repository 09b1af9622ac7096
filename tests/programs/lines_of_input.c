// input: 12 apples
// input: a second line
// input: x
// expect-output: 12|apples|a second line|x|end
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int count;
    char word[8], *line = NULL;
    size_t size;
    if (scanf("%d %7s ", &count, word) != 2)
        return 1;
    ssize_t length = getline(&line, &size, stdin);
    int letter = getchar();
    getchar();
    printf("%d|%s|%.*s|%c|%s\n", count, word, (int)length - 1, line, letter,
           getchar() == EOF && feof(stdin) ? "end" : "more");
    free(line);
}
