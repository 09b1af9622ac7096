/* `--suppress`. Only the `cordon` command knows the functions and files of a report's addresses, so
 * each report is followed by a wait for its answer, which it writes into QEMU's memory. */
#pragma once

#include "heap/finding.h"
#include "kernel/report/backtrace.h"

/* Whether the command has lately suppressed this kind of finding with these callers. */
bool suppress_remembers(const struct finding *finding, const struct backtrace *backtrace);

/* After the report of the finding that the first was asked about: whether it is suppressed. */
bool suppress_asks_host(void);
