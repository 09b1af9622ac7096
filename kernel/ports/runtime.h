/* Starting the guards: the shadow, `mem` and the default heap. */
#pragma once

#include "kernel/ports/port.h"

/* So much at the start of RAM is poisoned. On a board, that is the end of the stack. */
enum {
    STACK_END_BYTES = 256
};

/* Starts afresh over `region`: everything is open, except Cordon's own memory and the region. */
void runtime_reset(struct range region);

void runtime_guard_own_memory(void);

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

/* Usable pages outside every heap, which last until the next reset. NULL if there is no room. */
void *runtime_set_aside(bytes_t size);

/* Undoes that sooner. A later use of them is a use after free. */
void runtime_give_back(void *pages, bytes_t size);

/* Set by a manager that can leak by itself, and called at exit. May be NULL. */
extern void (*runtime_report_more_leaks)(void);
