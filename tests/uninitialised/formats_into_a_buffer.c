#include <stdio.h>

int main(int argc, __attribute__((unused)) char **argv)
{
    char text[80];
    int number;
    double real;
    snprintf(text, sizeof text, "%d %.2f", argc, 2.5);
    puts(text);
    return sscanf(text, "%d %lf", &number, &real) != 2 || number != 1 || real != 2.5;
}
