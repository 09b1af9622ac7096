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

WRAPPER(_Noreturn void, longjmp, jmp_buf place, int value)
{
    (void)libc_reads(place, sizeof(jmp_buf), CALLER);
    struct mark mark = *mark_of(place);
    if (jump_hook)
        jump_hook->unwind(mark.scopes, CALLER);
    addr_t sp = round_down(core_stack_pointer(), GRANULE);
    if (variable_is_local(sp) && variable_is_local(mark.stack - 1) && sp < mark.stack)
        shadow_poison(sp, round_down(mark.stack - sp, GRANULE), SHADOW_OPEN);
    else
        variable_forget_frames(sp);
    longjmp(place, value);
}
