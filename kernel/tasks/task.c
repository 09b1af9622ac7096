#include "kernel/tasks/task.h"

#include "hal/cortex_m/core.h"
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/variables.h"
#include "kernel/ports/port.h"
#include "kernel/report/verdict.h"

/* A scheduler defines its own. */
PUBLIC WEAK const void *cordon_current_task(void)
{
    bool is_task = core_on_process_stack() || !variable_is_local(core_stack_pointer());
    return is_task ? TASK_UNKNOWN : NULL;
}

PUBLIC void cordon_prepare_stack(void *stack, size_t size)
{
    addr_t start = round_up(address_of(stack), GRANULE), end = address_of(stack) + size;
    if (!is_shadowed(start) || end > layout_ram().end || end < start)
        verdict_refuse("a task's stack lies outside Cordon's RAM");
    port_allow_other_stacks();
    for (uint8_t *shadow = shadow_of(start); shadow < shadow_of(end); shadow++)
        if (!shadow_is_poison(*shadow) || shadow_is_stack_poison(*shadow))
            *shadow = SHADOW_OPEN;
    fake_frames_abandon((struct range){start, end});
}
