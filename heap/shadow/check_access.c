#include "heap/shadow/check_access.h"

#include "hal/emulator.h"
#include "heap/manager.h"

static enum finding_kind why_not(addr_t culprit)
{
    const uint8_t *shadow = shadow_of(culprit);
    if (!shadow_is_poison(*shadow)) /* the tail of a partial granule: what follows says whose */
        shadow++;
    switch (*shadow) {
    case SHADOW_FREED:
        return shadow == shadow_of(culprit) ? FINDING_USE_AFTER_FREE : FINDING_HEAP_OVERFLOW;
    case SHADOW_OUT_OF_SCOPE:
        return FINDING_USE_AFTER_SCOPE;
    case SHADOW_GLOBAL_GAP:
    case SHADOW_RESERVED:
        return FINDING_GLOBAL_OVERFLOW;
    case SHADOW_NULL_ALIAS:
        return FINDING_STACK_OVERFLOW; /* on a board, these are the stack's last bytes */
    default:
        return shadow_is_stack_poison(*shadow) ? FINDING_STACK_BUFFER_OVERFLOW
                                               : FINDING_HEAP_OVERFLOW;
    }
}

__attribute__((noinline)) addr_t access_first_bad(addr_t address, bytes_t size)
{
    struct range ram = layout_ram();
    if (address >= ram.end)
        return 0;
    addr_t end = address + MIN(size, ram.end - address), bad = MAX(address, ram.start);
    while ((bad = shadow_first_bad(bad, end)) < end) {
        uint8_t *shadow = shadow_of(bad);
        if (!shadow_is_heap_poison(shadow[!shadow_is_poison(*shadow)]) || !span_lookup ||
            !span_lookup->is_left_over(bad))
            return bad;
        emulator_ignore(); /* it is not a new block, and keeps what it holds */
        *shadow = SHADOW_OPEN;
    }
    return 0;
}

bool access_is_legal(struct finding *access)
{
    if (access->size == 0)
        return true;
    bool is_null = access->address < NULL_PAGE;
    access->culprit = is_null ? access->address : access_first_bad(access->address, access->size);
    if (!is_null && !access->culprit)
        return true;
    access->kind = is_null ? FINDING_NULL : why_not(access->culprit);
    return false;
}

__attribute__((noinline)) static bool look_closely(addr_t address, bytes_t size, enum action action,
                                                   site_t site)
{
    struct finding access = {.action = action, .site = site, .address = address, .size = size};
    if (access_is_legal(&access))
        return true;
    finding_raise(&access);
    return false;
}

bool check_access_at(addr_t address, bytes_t size, enum action action, site_t site)
{
    return (!FOR_SIZE && access_is_plainly_fine(address, size)) ||
           look_closely(address, size, action, site);
}
