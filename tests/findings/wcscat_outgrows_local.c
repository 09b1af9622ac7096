// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

#include <wchar.h>

int main(void)
{
    wchar_t word[BUG(4, 5)] = L"ab";
    wcscat(word, UNKNOWN(&L"cd"[0])); // @access
    return word[0] != 'a';
}
