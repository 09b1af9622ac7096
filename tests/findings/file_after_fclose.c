// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char text[8] = "abc";
    FILE *file = fmemopen(text, sizeof text, "r"); // @allocated
    BUG(fclose(file), );                           // @freed
    FILE *next = fmemopen(text, sizeof text, "r");
    int letter = fgetc(file); // @access
    BUG(, fclose(file));
    return fclose(next) || letter != 'a';
}
