/* Under `cordon run`, which makes this the NMI's handler in its copy of the image. */
#include "hal/irq.h"
#include "kernel/ports/firmware/firmware.h"
#include "kernel/ports/port.h"
#include "kernel/ports/settings.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/uninitialised.h"
#include "kernel/report/verdict.h"

enum {
    PATIENCE = 8 /* the command asks again and again, as masked code may be inside the heap */
};

volatile bool cordon_fuse_request;

__attribute__((used)) static void serve(int unused, const struct registers *registers)
{
    static uint8_t refusals;
    (void)unused;
    enum nmi_outcome outcome = uninitialised_serve_nmi();
    if (outcome == NMI_STOPS)
        verdict_end(STATUS_FINDING);
    if (outcome == NMI_SERVED || !cordon_fuse_request || verdict.reporting ||
        (irq_lock() && ++refusals < PATIENCE))
        return;
    if (port_is_checking())
        report_heap_at_end(&(struct roots){registers, registers->r[REG_SP], .is_midway = true},
                           NO_SITE);
    verdict_end(SETTING(run_for) && firmware_is_under_way ? 0 : STATUS_FUSE);
}

PUBLIC __attribute__((naked)) void cordon_nmi_handler(void)
{
    CORE_CALL_WITH_REGISTERS(serve);
}

/* The command itself leaves a wait out of its count. */
void port_pause(void)
{
}

void port_resume(void) __attribute__((alias("port_pause")));
