#include <stdlib.h>
#include <string.h>

int main(void)
{
    struct record {
        char name[7];
        int key;
    } records[9];
    for (int i = 0; i < 9; i++) {
        records[i].name[0] = (char)('z' - i);
        records[i].name[1] = 0;
    }
    qsort(records, 9, sizeof *records, (int (*)(const void *, const void *))strcmp);
    return records[0].name[0] != 'r';
}
