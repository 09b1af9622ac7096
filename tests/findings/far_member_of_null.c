// expect: null-dereference
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    static struct student {
        char essay[4092];
        int age;
    } * found;
    found = BUG(NULL, calloc(1, sizeof *found));
    return UNKNOWN(found)->age; // @access
}
