#include "node.h"

#include <setjmp.h>

static jmp_buf escape;
static struct node *kept;

int main(void)
{
    if (!setjmp(escape)) {
        CORDON_GLOBAL_ROOT(kept);
        kept = CORDON_GC_NEW(node);
        kept->value = 7;
        longjmp(escape, 1);
    }
    cordon_gc_collect();
    assert(kept->value == 7);
}
