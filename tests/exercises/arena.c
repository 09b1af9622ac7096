/* Exercise: the result has to outlive the scope, name included. */
// options: --leaks none
// expect-output: sensor
#include <cordon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct device {
    char *name;
};
CORDON_TYPE(device, CORDON_BYTES(device, name));

static struct device *parse(const char *text)
{
    CORDON_ARENA_SCOPE(0);
    struct device *device = malloc(sizeof *device);
    device->name = strdup(text);
    return cordon_promote(device, NULL);
}

int main(void)
{
    puts(parse("sensor")->name);
}
