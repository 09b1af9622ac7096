// boards: mps2-an385 mps3-an547
#include <string.h>

int main(void)
{
    char large[512 << 10], *volatile start = large;
    memset(start, 1, sizeof large);
    return start[sizeof large - 1] - 1;
}
