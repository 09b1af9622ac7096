// expect: index-out-of-bounds
// fixed-by: -DFIXED
#include "twin.h"

struct account {
    char name[8];
    int balance;
};

int main(void)
{
    struct account account = {"", 0};
    UNKNOWN(&account)->name[UNKNOWN(BUG(8, 7))] = 'x'; // @access
    return account.balance;
}
