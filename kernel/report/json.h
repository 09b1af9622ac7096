/* Reports for programs: one JSON object a line. docs/ci.md describes the file made from them. */
#pragma once

#include "heap/finding.h"
#include "kernel/console/console.h"
#include "kernel/report/backtrace.h"

#define json(...) console_print(CHANNEL_JSON, __VA_ARGS__)

void json_finding(const struct finding *finding, const struct backtrace *backtrace);

/* The default heap's totals. */
void json_heap_totals(void);
