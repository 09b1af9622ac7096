#include <string.h>

int main(void)
{
    for (int at = 0; at < 40; at++) {
        char text[64];
        memset(text, 'x', at);
        text[at] = '\n';
        if (memchr(text, '\n', sizeof text) != text + at)
            return 1;
    }
}
