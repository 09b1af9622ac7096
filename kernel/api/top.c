/* The public functions that say who holds the memory. */
#include "kernel/report/top.h"

#include "kernel/include/cordon.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/report.h"

/* Only an image that calls one of them pays for following the peak. */
__attribute__((constructor)) static void start(void)
{
    if (port_try_to_start())
        top_start();
}

PUBLIC bool cordon_mark(void)
{
    port_ensure_started();
    return top_mark();
}

PUBLIC void cordon_top(void)
{
    port_ensure_started();
    report_begin();
    top_report();
    report_end(true);
}
