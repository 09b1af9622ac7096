/* Exercise: one write leaves the collector in the dark. */
// expect-output: 42
#include <cordon.h>
#include <stdio.h>

struct box {
    struct box *inner;
    int value;
};
CORDON_TYPE(box, CORDON_FIELD(box, inner, box));

int main(void)
{
    struct box *old = CORDON_GC_NEW(box);
    CORDON_ROOT(old);
    cordon_gc_pin(old);
    old->inner = CORDON_GC_NEW(box);
    old->inner->value = 42;
    cordon_gc_collect_young();
    printf("%d\n", old->inner->value);
}
