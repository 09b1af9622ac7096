#include "heap/shadow/check_access.h"

#include "hal/emulator.h"
#include "heap/shadow/globals.h"
#include "heap/shadow/variables.h"

#define SYSTEM_SPACE 0xE0000000U /* the processor's own registers, where no variable can be */

static enum finding_kind why_not(addr_t culprit)
{
    if (!is_shadowed(culprit))
        return FINDING_GLOBAL_OVERFLOW;
    const uint8_t *shadow = shadow_of(culprit);
    if (!shadow_is_poison(*shadow)) /* the tail of a partial granule: what follows says whose */
        shadow++;
    switch (*shadow) {
    case SHADOW_FREED:
        return shadow == shadow_of(culprit) ? FINDING_USE_AFTER_FREE : FINDING_HEAP_OVERFLOW;
    case SHADOW_OUT_OF_SCOPE:
        return FINDING_USE_AFTER_SCOPE;
    case SHADOW_RETURNED:
        return FINDING_USE_AFTER_RETURN;
    case SHADOW_ON_REQUEST:
    case SHADOW_OPEN: /* only a request closes the end of a granule and not the next */
        return FINDING_USE_AFTER_POISON;
    case SHADOW_SENT:
        return FINDING_USE_AFTER_TRANSFER;
    case SHADOW_CONTAINER:
        return FINDING_CONTAINER_OVERFLOW;
    case SHADOW_GLOBAL_GAP:
    case SHADOW_RESERVED:
        return FINDING_GLOBAL_OVERFLOW;
    case SHADOW_STACK_END:
        return FINDING_STACK_OVERFLOW;
    default:
        return shadow_is_stack_poison(*shadow) ? FINDING_STACK_BUFFER_OVERFLOW
                                               : FINDING_HEAP_OVERFLOW;
    }
}

/* Whether the poison at `address` has outlived the stack frame that it was for. */
static bool is_stale(addr_t address)
{
    const uint8_t *shadow = shadow_of(address);
    uint8_t code = shadow[!shadow_is_poison(*shadow)];
    if (shadow_is_heap_poison(code) || code == SHADOW_ON_REQUEST)
        return variable_left_over_test && variable_left_over_test(address);
    return variable_is_abandoned(address);
}

__attribute__((noinline)) addr_t access_first_bad(addr_t address, bytes_t size)
{
    struct range ram = layout_ram();
    if (!is_shadowed(address))
        return globals_plainly_allow(address, MIN(size, ~0U / 2))
                   ? 0
                   : globals_first_bad(address, size);
    addr_t end = address + MIN(size, ram.end - address), bad = address;
    while ((bad = shadow_first_bad(bad, end)) < end) {
        if (*shadow_of(bad) == SHADOW_ABOVE)
            break;
        if (!is_stale(bad))
            return bad;
        emulator_ignore(); /* it is not a new block, and keeps what it holds */
        *shadow_of(bad) = SHADOW_OPEN;
    }
    return 0;
}

bool access_is_legal(struct finding *access)
{
    if (access->size == 0)
        return true;
    bool at_null = is_null(access->address);
    access->culprit = at_null ? access->address : access_first_bad(access->address, access->size);
    if (!at_null && !access->culprit)
        return true;
    access->kind = at_null ? FINDING_NULL : why_not(access->culprit);
    return false;
}

struct question {
    addr_t address;
    bytes_t size;
    site_t site;
    uint8_t action;
    bool is_legal;
};

static void answer(void *argument)
{
    struct question *asked = argument;
    struct finding access = {.action = asked->action, asked->site, asked->address, asked->size};
    if (!(asked->is_legal = access_is_legal(&access)))
        finding_raise(&access);
}

__attribute__((noinline)) static bool look_closely(addr_t address, bytes_t size, enum action action,
                                                   site_t site)
{
    if (is_shadowed(address) && size <= layout_ram().end - address &&
        shadow_first_bad(address, address + size) == address + size)
        return true;
    struct question question = {address, size, site, action, true};
    finding_make_room(answer, &question);
    return question.is_legal;
}

bool check_access_at(addr_t address, bytes_t size, enum action action, site_t site)
{
    return address >= SYSTEM_SPACE || access_is_plainly_fine(address, size) ||
           (size <= PLAINLY_FINE_BYTES && globals_plainly_allow(address, size)) ||
           look_closely(address, size, action, site);
}
