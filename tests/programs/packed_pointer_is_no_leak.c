#include <string.h>

static struct __attribute__((packed)) {
    char kind;
    char *text;
} record;

int main(void)
{
    record.text = strdup("x");
}
