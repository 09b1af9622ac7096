// expect: double-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char text[8] = "abc";
    FILE *file = fmemopen(text, sizeof text, "r"); // @allocated
    fclose(file);                                  // @freed
    BUG(fclose(UNKNOWN(file)), );                  // @access
}
