#include "monitor/shell/monitor.h"

void (*const monitor_program)(int argc, char **argv) = NULL;
