// expect: cpu-fault
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char BUG(*text, text[]) = "hello";
    strcpy(UNKNOWN(&text[0]), UNKNOWN(&"hi"[0])); // @access
    puts(text);
}
