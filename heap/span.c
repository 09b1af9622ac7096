#include "heap/span.h"

#include "hal/mem.h"
#include "heap/shadow/variables.h"

static addr_t lowest_span = ~0U; /* bounds the search */

static struct manager *owner_of(addr_t address)
{
    /* The default heap's blocks are told at once, by what lies just before them. */
    if (range_holds((struct range){mem_region().start + GRANULE, mem_top().start}, address)) {
        uint8_t before = *shadow_of(address - GRANULE);
        if (before == (default_manager->ops->guards ? SHADOW_HEADER : SHADOW_OPEN))
            return NULL;
    }
    struct span *span = span_of_object(address);
    if (!span)
        span = span_of(address);
    return span ? span->owner : NULL;
}

struct span *span_create(struct range range, struct manager *owner)
{
    span_lookup = owner_of;
    struct span *span = pointer_to(range.start);
    variable_lend(range.start);
    shadow_poison(range.start, range.end - range.start, SHADOW_RED_ZONE);
    *span = (struct span){.end = range.end, .owner = owner};
    *shadow_of(range.start) = SHADOW_SPAN;
    lowest_span = MIN(lowest_span, range.start);
    return span;
}

void span_destroy(struct span *span, int code)
{
    shadow_poison(address_of(span), span->end - address_of(span), code);
}

struct span *span_of(addr_t address)
{
    if (!is_shadowed(address))
        return NULL;
    if (range_holds(mem_top(), address) && *shadow_of(address) == SHADOW_SPAN)
        return pointer_to(round_down(address, GRANULE));
    addr_t floor = MAX(lowest_span, variable_is_local(address) ? 0 : layout_globals().start);
    for (addr_t at = address; (at = shadow_find_below(at, floor, SHADOW_SPAN)); at -= GRANULE) {
        struct span *span = pointer_to(at);
        if (address < span->end && !variable_is_left_over(at))
            return span;
    }
    return NULL;
}

struct span *span_of_object(addr_t start)
{
    if (!shadow_marks(start, SHADOW_OBJECT))
        return NULL;
    addr_t span = WORD(start - 4);
    return shadow_marks(span + GRANULE, SHADOW_SPAN) ? pointer_to(span) : NULL;
}
