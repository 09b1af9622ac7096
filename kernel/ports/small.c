/* The small library leaves out some files to save flash. This one stands in for them. */
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/globals.h"
#include "heap/shadow/variable_names.h"
#include "kernel/console/frames.h"
#include "kernel/ports/settings.h"
#include "kernel/report/backtrace.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/report.h"
#include "kernel/report/suppress.h"
#include "kernel/report/uninitialised.h"
#include "kernel/report/wording.h"
#include "kernel/tasks/stack_check.h"

/* ---- For heap/shadow/fake_frames.c */

void fake_frames_forget(void)
{
}

struct rings *rings;

addr_t fake_frames_claim_with_care(unsigned size_class, addr_t stack)
{
    (void)size_class, (void)stack;
    return 0;
}

void fake_frames_abandon(struct range stack)
{
    (void)stack;
}

addr_t fake_frames_find(addr_t address)
{
    (void)address;
    return 0;
}

/* ---- For heap/shadow/gap_tables.c: outside RAM, all but the null range passes */

struct gap_table gap_tables;

void gap_tables_make(void)
{
}

void globals_attract_hooks(void) __attribute__((alias("gap_tables_make")));

bool globals_plainly_allow(addr_t address, bytes_t size)
{
    (void)size;
    return address >= NULL_ZONE && !is_shadowed(address);
}

addr_t globals_first_bad(addr_t address, bytes_t size)
{
    (void)address, (void)size;
    return 0;
}

/* ---- For hal/cortex_m/stack_limit.c and kernel/tasks/stack_check.c */

PUBLIC __attribute__((naked)) void __gnu_mcount_nc(void)
{
    __asm__(
        "mov ip, lr\n push {r0}\n ldr r0, [sp, #4]\n mov lr, r0\n pop {r0}\n add sp, #4\n bx ip");
}

void stack_check_start_over(void) __attribute__((alias("gap_tables_make")));

void stack_check_follow(const struct task *task)
{
    (void)task;
}

/* ---- For kernel/report/ending.c and full.c: leaks are looked for only on request */

void report_heap_at_end(const struct roots *roots, site_t site)
{
    (void)roots;
    (void)default_manager->ops->check(default_manager, site);
}

void report_full(struct manager *manager, bytes_t request, site_t site)
{
    (void)manager;
    report_begin();
    report("note: out of memory: a request for %u bytes gets NULL\n", request);
    report_site("request", 0, site);
    report_end(true);
}

/* ---- For kernel/report/suppress.c */

bool suppress_remembers(const struct finding *finding, const struct backtrace *backtrace)
{
    (void)finding, (void)backtrace;
    return false;
}

bool suppress_asks_host(void)
{
    return false;
}

/* ---- For heap/shadow/variable_names.c */

void variable_locate_global(struct finding *finding)
{
    (void)finding;
}

void variable_locate_local(struct finding *finding)
    __attribute__((alias("variable_locate_global")));

/* ---- For kernel/console/frames.c: firmware's console is never framed */

void frames_write(enum channel channel, const uint8_t *byte, const uint8_t *end)
{
    (void)channel, (void)byte, (void)end;
}

/* ---- For kernel/ports/settings.c */

const char *settings_problem(void)
{
    return SETTING(frames) > 1 || SETTING(keep_going) ? "this setting needs the whole library"
                                                      : NULL;
}

/* ---- For kernel/report/uninitialised.c */

/* With no place for the shadow, the plugin does not start. */
void uninitialised_describe(struct emulator_layout *layout)
{
    layout->shadow_offset = 0;
}

enum nmi_outcome uninitialised_serve_nmi(void)
{
    return NMI_NOT_OURS;
}

bool uninitialised_explains_trap(void)
{
    return false;
}

/* ---- For kernel/report/wording.c */

const char *article_for(unsigned number)
{
    (void)number;
    return "a";
}

void describe_variable(struct printer *printer, const struct finding *finding)
{
    (void)printer, (void)finding;
}

const char *hint_for(const struct finding *finding)
{
    (void)finding;
    return "";
}

/* ---- For kernel/report/backtrace.c */

caller_finder *backtrace_caller_finder(void)
{
    return NULL;
}

void backtrace_of_call(struct backtrace *backtrace, site_t site)
{
    backtrace->frames[0] = site;
    backtrace->count = site_kind(site) != SITE_NONE;
}

void backtrace_add_callers(struct block *block, site_t room[2 * MOST_CALLERS])
{
    (void)block, (void)room;
}

/* The stopped instruction, or else its caller. */
void backtrace_of_trap(struct backtrace *backtrace, const struct registers *registers)
{
    site_t stopped = site_of_instruction(registers->r[REG_PC]);
    backtrace->frames[0] =
        site_is_in_program(stopped) ? stopped : site_in_code(registers->r[REG_LR]);
    backtrace->count = site_is_in_program(backtrace->frames[0]);
}

void backtrace_of_overflow(struct backtrace *backtrace, const struct registers *registers)
{
    (void)registers;
    backtrace->count = 0;
}

/* ---- For kernel/report/keep_going.c */

void keep_going_start(void)
{
}

bool keep_going_is_new(const struct finding *finding)
{
    (void)finding;
    return true;
}

bool keep_going_is_new_leak(unsigned key)
{
    (void)key;
    return true;
}

bool keep_going_will_undo(addr_t end)
{
    (void)end;
    return false;
}

void keep_going_undo(void)
{
}
