/* The views of the heap, and the other managers, on one linked list of COUNT nodes. */
#include <cordon.h>
#include <stdlib.h>

#include "clock.h"

struct node {
    struct node *next;
    int value;
};
CORDON_TYPE(node, CORDON_FIELD(node, next, node));

static struct node *list;
static void *arena;

#define STEP(name, ...)                                                                            \
    __attribute__((noipa)) static void name(unsigned count)                                        \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
        (void)count;                                                                               \
    }
#define TIMES for (unsigned i = 0; i < count; i++)

static void push(struct node *node)
{
    node->next = list;
    list = node;
}

STEP(fill_heap, TIMES push(malloc(sizeof *list)))
STEP(dump, cordon_dump())
STEP(leaks, cordon_report_leaks())
STEP(check, cordon_check_heap())
STEP(deep_promote, arena = cordon_arena(0); CORDON_PROMOTE_DEEP(node, list, arena);
     cordon_release(arena))
STEP(
    empty_heap, while (list) {
        struct node *next = list->next;
        free(list);
        list = next;
    })
STEP(arena_alloc, arena = cordon_arena(0); TIMES cordon_alloc(arena, sizeof *list))
STEP(arena_release, cordon_release(arena))
STEP(scoped_malloc, CORDON_ARENA_SCOPE(0); TIMES last_result = malloc(sizeof *list))
STEP(
    rc_new, TIMES {
        struct node *node = CORDON_RC_NEW(node);
        CORDON_RC_SET(node->next, list);
        CORDON_RC_SET(list, node);
    })
STEP(rc_validate, cordon_rc_validate())
STEP(rc_release, CORDON_RC_SET(list, NULL))
STEP(gc_garbage, TIMES CORDON_GC_NEW(node))
STEP(
    gc_new_kept, TIMES {
        struct node *node = CORDON_GC_NEW(node);
        CORDON_GC_SET(node, next, list);
        list = node;
    })
STEP(gc_barrier, TIMES CORDON_GC_SET(list, next, list->next))
STEP(gc_young, cordon_gc_collect_young())
STEP(gc_full, cordon_gc_collect())

#define MEASURE(step) printf(#step " %u\n", COST(step, COUNT, 0))

int main(void)
{
    CORDON_GLOBAL_ROOT(list);
    MEASURE(fill_heap), MEASURE(dump), MEASURE(leaks), MEASURE(check), MEASURE(deep_promote);
    MEASURE(empty_heap), MEASURE(arena_alloc), MEASURE(arena_release), MEASURE(scoped_malloc);
    cordon_rc_region();
    MEASURE(rc_new), MEASURE(rc_validate), MEASURE(rc_release);
    CORDON_GC_NEW(node);
    MEASURE(gc_garbage), MEASURE(gc_new_kept), MEASURE(gc_barrier), MEASURE(gc_young);
    MEASURE(gc_full);
    return 0;
}
