/* Firmware that calls exit() gets a program's last look at the heap, once its handlers have run. */
#include "kernel/ports/port.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/verdict.h"

PUBLIC _Noreturn void __real_exit(int status);
PUBLIC _Noreturn void __real__exit(int status);

static const struct registers *at_exit;

__attribute__((used)) static void exit_with(int status, const struct registers *registers)
{
    at_exit = registers;
    __real_exit(status);
}

PUBLIC __attribute__((naked)) void __wrap_exit(__attribute__((unused)) int status)
{
    CORE_CALL_WITH_REGISTERS(exit_with);
}

static void look(void *roots)
{
    report_heap_at_end(roots, site_in_code(at_exit->r[REG_PC]));
}

PUBLIC _Noreturn void __wrap__exit(int status)
{
    if (at_exit && port_is_checking()) {
        addr_t stack = core_on_process_stack() ? core_main_stack_pointer() : at_exit->r[REG_SP];
        finding_make_room(look, &(struct roots){at_exit, stack});
    }
    if (verdict.findings)
        verdict_end(STATUS_FINDING);
    __real__exit(status);
}
