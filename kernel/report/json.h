/* Reports for programs: one JSON object a line. docs/ci.md describes the file made from them. */
#pragma once

#include "kernel/console.h"

#define json(...) console_print(CHANNEL_JSON, __VA_ARGS__)

/* The default heap's totals. */
void json_heap_totals(void);
