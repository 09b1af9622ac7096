/* Linked in place of student.c when there is no mm.c. */
#include "monitor/replay/subject.h"

const struct subject *subject_of_student(unsigned booleans, struct range space,
                                         const char **problem)
{
    (void)booleans, (void)space;
    *problem = "there is no mm.c";
    return NULL;
}
