/* The small library, which firmware on a Cortex-M0 gets by default, leaves out some files to save
 * flash. This one stands in for them. */
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/variable_names.h"
#include "kernel/console/frames.h"
#include "kernel/ports/settings.h"
#include "kernel/report/backtrace.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/uninitialised.h"
#include "kernel/report/wording.h"

/* ---- For heap/shadow/fake_frames.c */

void fake_frames_forget(void)
{
}

addr_t fake_frames_take(unsigned size_class, bytes_t size, addr_t stack)
{
    (void)size_class, (void)size, (void)stack;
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
    return SETTING(frames) > 1 || SETTING(keep_going) ? "this setting needs -lcordon-full" : NULL;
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

addr_t backtrace_callers_stack(const struct registers *registers)
{
    (void)registers;
    return 0;
}

void backtrace_of_overflow(struct backtrace *backtrace, const struct registers *registers)
{
    (void)registers;
    backtrace->count = 0;
}

/* ---- For kernel/report/holders.c */

void report_holders(struct manager *manager)
{
    (void)manager;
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
