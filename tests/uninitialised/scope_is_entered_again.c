#include <stdio.h>

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 5; i++) {
        char digits[8];
        sprintf(digits, "%d", i);
        sum += digits[0] - '0';
    }
    return sum - 10;
}
