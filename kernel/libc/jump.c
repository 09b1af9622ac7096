/* longjmp() leaves frames without running their epilogues, so their poison and scopes end here. */
#include <setjmp.h>

#include "hal/cortex_m/core.h"
#include "heap/shadow/variables.h"
#include "kernel/libc/checks.h"
#include "kernel/libc/jump.h"

const struct jump_hook *jump_hook;

/* newlib leaves the end of a jmp_buf unused. */
struct mark {
    addr_t stack;
    unsigned scopes;
};

static struct mark *mark_of(jmp_buf place)
{
    return (struct mark *)((char *)place + sizeof(jmp_buf)) - 1;
}

__attribute__((used)) void jump_set_mark(jmp_buf place, addr_t stack, site_t site)
{
    if (WRITES(place, sizeof(jmp_buf)))
        *mark_of(place) = (struct mark){stack, jump_hook ? jump_hook->mark() : 0};
}

/* setjmp() has to see its caller's registers, so this leaves no frame behind. */
PUBLIC __attribute__((naked)) int __wrap_setjmp(__attribute__((unused)) jmp_buf place)
{
    __asm__(".syntax unified\n mov r1, sp\n mov r2, lr\n push {r0, r2}\n bl jump_set_mark\n"
            "pop {r0, r2}\n mov lr, r2\n ldr r1, =__real_setjmp\n bx r1\n .ltorg");
}

/* Coroutines jump between stacks, and leave no frame for good. A task's stack is a block or a
 * global, so two have poison of another kind between them. */
static bool is_one_stack(struct range range)
{
    if (range.start >= range.end || !is_shadowed(range.start) || !is_shadowed(range.end))
        return false;
    if (variable_is_local(range.start) || variable_is_local(range.end))
        return variable_is_local(range.start) && variable_is_local(range.end);
    for (const uint8_t *code = shadow_of(range.start); code < shadow_of(range.end); code++)
        if (shadow_is_poison(*code) && !shadow_is_stack_poison(*code))
            return false;
    return true;
}

WRAPPER(_Noreturn void, longjmp, jmp_buf place, int value)
{
    (void)libc_reads(place, sizeof(jmp_buf), CALLER);
    struct mark mark = *mark_of(place);
    if (jump_hook)
        jump_hook->unwind(mark.scopes, CALLER);
    struct range left = {core_stack_pointer(), mark.stack};
    if (is_one_stack(left))
        variable_abandon(left);
    longjmp(place, value);
}
