// expect: heap-buffer-overflow
// fixed-by: -DFIXED
// boards: mps2-an385 mps3-an547
#include "twin.h"

int main(void)
{
    struct student {
        char name[100];
        int age;
    } *student = malloc(BUG(sizeof student, sizeof *student)); // @allocated
    char *note = calloc(256, 1);
    UNKNOWN(student)->age = 20; // @access
    free(student), free(note);
}
