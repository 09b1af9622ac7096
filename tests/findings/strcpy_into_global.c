// expect: global-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

char host[BUG(5, 10)] = "none";

int main(void)
{
    strcpy(host, UNKNOWN(&"localhost"[0])); // @access
}
