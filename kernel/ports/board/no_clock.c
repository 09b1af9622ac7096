/* Linked in place of clock.c, on a board without the `time` capability. */
#include "kernel/ports/board/clock.h"

void clock_pause(void)
{
}

void clock_resume(void)
{
}
