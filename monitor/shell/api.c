/* The public functions that need the monitor. */
#include "kernel/include/cordon.h"
#include "kernel/ports/runtime.h"
#include "monitor/commands/dump.h"
#include "monitor/shell/monitor.h"

PUBLIC void cordon_dump(void)
{
    port_ensure_started();
    dump(default_manager);
}

PUBLIC void cordon_monitor_poll(int (*get)(void))
{
    if (!monitor.source) {
        port_ensure_started();
        monitor_forget();
        monitor_greet();
        monitor_prompt();
    }
    monitor.source = get;
    for (int input; (input = console_read(get, INPUT_KEYS)) != IO_NONE;)
        monitor_feed(input);
}
