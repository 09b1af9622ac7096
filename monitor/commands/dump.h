/* Draws a heap, within 80 columns. */
#pragma once

#include "heap/manager.h"

/* The map, its legend with the totals, and any free lists. */
void dump(struct manager *manager);
