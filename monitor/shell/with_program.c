#include "kernel/ports/board/board.h"
#include "monitor/shell/monitor.h"

void (*const monitor_program)(int argc, char **argv) = cordon_run_program;
