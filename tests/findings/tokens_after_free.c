// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *line = strdup("a b c"); // @allocated
    puts(strtok(line, " "));
    BUG(free(line), );       // @freed
    puts(strtok(NULL, " ")); // @access
    BUG(, free(line));
}
