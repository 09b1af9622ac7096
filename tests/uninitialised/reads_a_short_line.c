#include <stdio.h>
#include <string.h>

int main(void)
{
    char line[64];
    if (!fgets(line, sizeof line, stdin))
        strcpy(line, "none\n");
    line[strcspn(line, "\n")] = 0;
    puts(line);
}
