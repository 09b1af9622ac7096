/* Cordon inside firmware that has its own start-up code: the capabilities come from its port. */
#include <stdlib.h>

#include "hal/cortex_m/core.h"
#include "hal/cortex_m/thumb.h"
#include "hal/fatal.h"
#include "hal/irq.h"
#include "heap/shadow/globals.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/firmware/firmware.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/report.h"
#include "kernel/report/uninitialised.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

enum {
    SMALLEST_REGION = 256,
    STARTED = 0x53544152, /* unlike `true`, not to be found by chance in uncleared RAM */
};

/* The main stack's start while that is the only stack. It lies by the shadow, where an
 * overflow comes last. */
extern addr_t cordon_stack_floor[];

static unsigned started;
static bool constructed;
bool firmware_is_under_way;

_Noreturn void fatal_stop(int status)
{
    tasks.has_lent_main_stack = false; /* in case `fatal` resets the chip */
    cordon_port.fatal(status);
    for (;;)
        irq_wait();
}

static struct range region(void)
{
    return (struct range){address_of(cordon_port.region_start), address_of(cordon_port.region_end)};
}

static const char *find_problem(void)
{
    struct range usable = {layout_reserved().end, layout_ram().end}, heap = region();
    if (!range_holds(usable, core_stack_pointer()) && SETTING(stack_guards))
        return "the stack lies outside Cordon's RAM";
    if (heap.start < usable.start || heap.end > usable.end)
        return "the region lies outside Cordon's RAM";
    if (heap.start % GRANULE || heap.end % GRANULE)
        return "the region is misaligned: use multiples of 8";
    if (heap.end < heap.start + MAX(SMALLEST_REGION, SETTING(heap_size)))
        return "the region is too small: it needs 256 bytes, or cordon_heap_size";
    if (range_holds(heap, core_main_stack_pointer() - 1))
        return "the region overlaps the stack";
    return settings_problem();
}

/* A constructor may run before the firmware can print, so this keeps a problem to itself. */
bool port_try_to_start(void)
{
    if (started != STARTED && !find_problem()) {
        runtime_reset(region());
        started = STARTED;
        *cordon_stack_floor = MIN(layout_stack().start, core_stack_pointer());
        core_set_boot_mark();
        globals_attract_hooks();
        uninitialised_watch();
    }
    return started == STARTED;
}

void port_ensure_started(void)
{
    if (!port_try_to_start())
        verdict_refuse(find_problem());
}

__attribute__((constructor)) static void construct(void)
{
    constructed = true;
    (void)port_try_to_start();
}

static void say_what_is_unchecked(void)
{
    bool checks_heap = linker_value((const char *)malloc) == address_of(own_malloc);
    report_level();
    if (checks_heap && SETTING(stack_guards))
        return;
    report_begin();
    report("cordon: unchecked:%s%s checked: globals%s%s\n",
           checks_heap ? "" : " the firmware's own malloc;",
           SETTING(stack_guards) ? "" : " locals;", checks_heap ? ", the heap" : "",
           SETTING(stack_guards) ? ", locals" : "");
    report_end(false);
}

PUBLIC void cordon_start(void)
{
    port_ensure_started();
    if (!constructed)
        verdict_refuse("start-up must run constructors: __libc_init_array()");
    if (!firmware_is_under_way)
        say_what_is_unchecked();
    firmware_is_under_way = true;
}

/* Start-up code runs in thread mode, on the main stack, and not under main(). */
__attribute__((noinline)) static bool is_past_startup(void)
{
    emulator_ignore();
    for (addr_t slot = core_stack_pointer(); could_be_stack(slot); slot += 4)
        if (thumb_callee(WORD(slot)) / 2 == MAX(SETTING(main), 2) / 2)
            return true;
    return irq_active();
}

/* After a warm reset, RAM still says "started" while the start-up code is clearing it. The boot
 * mark tells the two apart, unless the firmware has overwritten the register that holds it. */
bool port_is_checking(void)
{
    return started == STARTED && (core_has_boot_mark() || core_on_process_stack() ||
                                  tasks.has_lent_main_stack || is_past_startup());
}

bool port_stack_has_overrun(addr_t sp)
{
    return *cordon_stack_floor == layout_stack().start && sp < *cordon_stack_floor;
}

void port_allow_other_stacks(void)
{
    *cordon_stack_floor = 0;
}

bool port_owns_console(void)
{
    return false;
}

void port_start_timeline(void)
{
}

void port_check_trap(const struct trap *trap)
{
    (void)trap;
    if (uninitialised_explains_trap())
        verdict_end(STATUS_FINDING);
}

_Noreturn void port_stop_at_finding(void)
{
    verdict_end(STATUS_FINDING);
}
