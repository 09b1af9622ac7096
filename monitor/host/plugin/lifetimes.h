/* Memory becomes undefined when it is handed out. The plugin sees that in the target's shadow,
 * so every guarded manager is covered, and `calloc` and `realloc` need no special case. */
#pragma once

#include "monitor/host/plugin/value.h"

void lifetimes_reset(void);

/* Where the target's shadow lies; empty until a program has started. */
extern struct emulator_range shadow_range;

/* Starts from the shadow as it is now. */
void lifetimes_watch(void);

/* The target has stored `code` at `address`, in its shadow. */
void lifetimes_note(uint32_t address, uint8_t code);

/* The program's running function has been given a guarded frame outside the stack. */
void lifetimes_new_frame(uint32_t start, uint32_t size);

/* The call that last handed out, or freed, the granule at `address`. */
uint32_t lifetimes_call(uint32_t address, bool freed);
