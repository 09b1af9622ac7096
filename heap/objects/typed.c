#include "heap/objects/typed.h"

static const struct field no_fields[1];
const struct type untyped = {0, 0, no_fields};

void mark_begin(struct marking *marking, bool (*follows)(addr_t), const struct root *roots)
{
    *marking = (struct marking){0, &marking->first, follows};
    for (; roots; roots = roots->next)
        mark_reach(marking, *roots->slot);
}

void mark_reach(struct marking *marking, addr_t pointer)
{
    if (!marking->follows(pointer) || TYPE_WORD(pointer) & FLAG_MARKED)
        return;
    TYPE_WORD(pointer) |= FLAG_MARKED;
    LINK(pointer) = 0;
    *marking->tail = pointer;
    marking->tail = &LINK(pointer);
}

void mark_finish(struct marking *marking)
{
    for (addr_t object = marking->first; object; object = LINK(object))
        EACH_SLOT (slot, object)
            mark_reach(marking, *slot);
}

addr_t mark_clear(addr_t object)
{
    addr_t next = LINK(object);
    TYPE_WORD(object) &= ~(unsigned)FLAG_MARKED;
    LINK(object) = 0;
    return next;
}
