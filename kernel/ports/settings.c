#include "kernel/ports/settings.h"

const char *settings_problem(void)
{
    return NULL; /* the full library serves them all */
}
