/* Exercise: this prints the right answer on some days. Make it do so on all. */
// expect-output: largest -2
#include <stdio.h>

int main(void)
{
    int readings[] = {-7, -2, -5}, largest;
    for (int i = 0; i < 3; i++)
        if (readings[i] > largest)
            largest = readings[i];
    printf("largest %d\n", largest);
}
