/* Settings are made at link time; linker/cordon-settings.ld has their meanings and defaults. Each
 * is a word in flash, so that the `cordon` command can change it in its copy of a finished image.
 */
#pragma once

#include "hal/machine.h"

/* clang-format off */
#define EACH_SETTING(X) \
    X(heap_size) X(quarantine) X(frames) X(leaks) X(keep_going) X(wide_guards) X(stack_guards) \
    X(hosted) X(emulated) X(record) X(epoch) X(asks_host) X(run_for) X(max_steps_low) \
    X(max_steps_high) X(step_ns) X(systick_hz) X(has_fault_handler) X(main) X(checks) X(most_events)
/* clang-format on */

#define DECLARE_SETTING(name) PUBLIC extern const unsigned cordon_setting_##name;
EACH_SETTING(DECLARE_SETTING)
#define SETTING(name) cordon_setting_##name

/* For a textbook allocator, such as "fit=best chunk=512". A program or its build may define it. */
extern const char cordon_heap_settings[];

/* Why this library cannot run with these settings, or NULL. */
const char *settings_problem(void);

#define DEFAULT_BUDGET 0x80000000U

enum {
    CHECKS_ALL,
    CHECKS_WRITES,
    CHECKS_HEAP,
};

enum {
    LEAKS_NONE,
    LEAKS_LOST,
    LEAKS_ALL,
};
