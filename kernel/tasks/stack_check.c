#include "kernel/tasks/stack_check.h"

#include "hal/cortex_m/stack_limit.h"
#include "hal/emulator.h"
#include "hal/irq.h"
#include "hal/mem.h"
#include "kernel/ports/port.h"
#include "kernel/report/verdict.h"

enum {
    MARGIN = 64,         /* for the registers that an interrupt and a switch push */
    SHARED_MARGIN = 384, /* on a stack that this file's own functions run on too */
    NEIGHBOURS = 4096,   /* a frame might reach from one stack into another that is this close */
    UNKNOWN_WINDOW = 256,
};

extern char cordon_crash_stack[];

static addr_t latest_start; /* of the task's stack that was last seen in use */

struct overflow {
    struct registers registers;
    const struct task *task;
};

void stack_check_start_over(void)
{
    stack_window.size = 0;
}

/* The window is left open upwards, so handlers on the main stack pass it too. */
void stack_check_follow(const struct task *task)
{
    addr_t limit = task ? task->stack.start + MARGIN : 0;
    stack_window = (struct stack_window){limit, -limit};
}

static void report_overflow(void *stopped)
{
    struct overflow overflow = *(const struct overflow *)stopped;
    struct finding finding = {
        FINDING_STACK_OVERFLOW, ACTION_OTHER, site_of_instruction(overflow.registers.r[REG_PC]),
        .detail = overflow.task ? "a task's stack is used up" : "the stack is used up"};
    struct backtrace backtrace;
    if (!overflow.task)
        verdict_forget_what_the_stack_overran();
    verdict.reporting = true;
    backtrace_of_trap(&backtrace, &overflow.registers);
    if (overflow.task)
        backtrace.frames[0] = site_with_task(backtrace.frames[0], overflow.task->number);
    (void)verdict_add(&finding, &backtrace);
    verdict_end_at_fault(overflow.task);
}

/* The main stack, less any part of the heap's region that lies in its way. */
static struct range main_stack(void)
{
    struct range stack = layout_stack();
    if (range_holds(stack, mem_region().end - 1))
        stack.start = mem_region().end;
    return stack;
}

/* An address in the stack that the function's frame begins in. That takes unwinding, unless the
 * stack pointer is plainly still in it. */
static addr_t top_of_frame(const struct registers *registers)
{
    addr_t sp = registers->r[REG_SP];
    bool is_known = task_at(sp) || range_holds(main_stack(), sp);
    if (is_known && latest_start - sp - 1 >= NEIGHBOURS)
        return sp;
    addr_t top = backtrace_callers_stack(registers);
    return top ? top - 4 : sp;
}

void stack_window_left(void *entered)
{
    emulator_ignore();
    const struct entered *saved = entered;
    addr_t sp = address_of(saved + 1);
    bool has_own_stack = sp - core_process_stack_pointer() < MARGIN,
         was_lent = tasks.has_lent_main_stack;
    tasks.has_lent_main_stack |= has_own_stack;
    bool is_checking = port_is_checking() && !verdict.reporting;
    tasks.has_lent_main_stack = was_lent;
    if (!is_checking)
        return;
    struct overflow state = {
        {{[7] = saved->r7, [REG_SP] = sp, [REG_LR] = saved->lr, [REG_PC] = saved->pc - 3}}};
    bool is_announced = tasks.announced && has_own_stack;
    addr_t top = is_announced ? 0 : top_of_frame(&state.registers);
    state.task = is_announced ? tasks.announced : task_at(top);
    struct range stack = state.task ? state.task->stack : main_stack();
    addr_t limit = stack.start + (has_own_stack ? MARGIN : SHARED_MARGIN);
    if (!state.task && !range_holds(stack, top)) {
        stack_window = (struct stack_window){sp - UNKNOWN_WINDOW, 2 * UNKNOWN_WINDOW};
        if (!tasks.all && !range_holds(stack, sp + UNKNOWN_WINDOW))
            stack_window = (struct stack_window){0, ~0U};
    } else if (sp >= limit) {
        stack_window = (struct stack_window){limit, stack.end - limit};
        if (!irq_active())
            latest_start = stack.start;
        if (is_announced)
            stack_check_follow(state.task);
    } else if (has_own_stack) {
        report_overflow(&state); /* the main stack has room */
    } else {
        core_jump_to_stack(&state, report_overflow, address_of(cordon_crash_stack));
    }
}
