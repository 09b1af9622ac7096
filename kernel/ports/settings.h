/* Settings made at link time. linker/cordon-settings.ld has their meanings and defaults. */
#pragma once

#include "hal/machine.h"

extern const char cordon_heap_size[], cordon_quarantine[], cordon_frames[], cordon_leaks[],
    cordon_keep_going[], cordon_hosted[], cordon_record[], cordon_step_ns[], cordon_emulated[],
    cordon_epoch[], cordon_wide_guards[], cordon_run_for[], cordon_has_fault_handler[];

/* For a textbook allocator, such as "fit=best chunk=512". A program or its build may define it. */
extern const char cordon_heap_settings[];

#define SETTING(name) linker_value(cordon_##name)

/* Why this library cannot run with these settings, or NULL. */
const char *settings_problem(void);

#define DEFAULT_BUDGET 0x80000000U

enum {
    LEAKS_NONE,
    LEAKS_LOST,
    LEAKS_ALL,
};
