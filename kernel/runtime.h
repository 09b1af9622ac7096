/* Starting the guards: the shadow, `mem` and the default heap. */
#pragma once

#include "hal/machine.h"

/* Starts afresh over `region`: everything is open, except Cordon's own memory and the region. */
void runtime_reset(struct range region);

/* Repairs the shadow of the main stack, after its frames have been dropped. */
void runtime_forget_stack(void);

/* Modules with state in the region enter a function here, and it is called once by the next
 * runtime_reset(). They are thus linked only if they are used. */
struct reset_hook {
    void (*forget)(void);
    struct reset_hook *next;
    bool entered;
};
void runtime_on_reset(struct reset_hook *hook);

/* Boards and firmware each supply these. Before the first says yes, nothing is a finding.
 * The others start the guards if that has not happened yet; the last ends the run if it cannot. */
bool runtime_is_checking(void);
bool runtime_try_to_start(void);
void runtime_ensure_started(void);

/* Whether the main stack, at `sp`, has grown down into the variables below it. Never on a board,
 * whose stack is lowest; nor once runtime_allow_other_stacks() says that `sp` may be a task's. */
bool runtime_stack_has_overrun(addr_t sp);
void runtime_allow_other_stacks(void);
