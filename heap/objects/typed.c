#include "heap/objects/typed.h"

static const struct field no_fields[1];
const struct type untyped = {0, 0, no_fields};

void trace_begin(struct trace *trace, bool (*follows)(addr_t), const struct root *roots)
{
    *trace = (struct trace){0, &trace->first, follows};
    for (; roots; roots = roots->next)
        trace_reach(trace, *roots->slot);
}

void trace_reach(struct trace *trace, addr_t pointer)
{
    if (!trace->follows(pointer) || TYPE_WORD(pointer) & FLAG_MARKED)
        return;
    TYPE_WORD(pointer) |= FLAG_MARKED;
    LINK(pointer) = 0;
    *trace->tail = pointer;
    trace->tail = &LINK(pointer);
}

void trace_finish(struct trace *trace)
{
    for (addr_t object = trace->first; object; object = LINK(object))
        EACH_SLOT (slot, object)
            trace_reach(trace, *slot);
}

addr_t trace_unmark(addr_t object)
{
    addr_t next = LINK(object);
    TYPE_WORD(object) &= ~(unsigned)FLAG_MARKED;
    LINK(object) = 0;
    return next;
}
