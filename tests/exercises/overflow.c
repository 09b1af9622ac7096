/* Exercise: count what join() really needs. */
// expect-output: usr/lib
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *join(const char *folder, const char *name)
{
    char *path = malloc(strlen(folder) + strlen(name));
    sprintf(path, "%s/%s", folder, name);
    return path;
}

int main(void)
{
    char *path = join("usr", "lib");
    puts(path);
    free(path);
}
