// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *path = malloc(BUG(8, 9)); // @allocated
    strcpy(path, "/dev");
    strcat(path, UNKNOWN(&"/tty"[0])); // @access
    free(path);
}
