/* Uses of undefined values. The target reports them, as it does every other finding. */
#pragma once

#include "monitor/host/plugin/value.h"

void findings_reset(void);

/* A program starts, and its findings are new again. */
void findings_start_run(void);

/* The running instruction uses an undefined value. Returns true if that counts as a use; the
 * value should then be taken for defined, so that one bug is one finding. */
bool findings_use(enum emulator_use use, struct origin origin);

/* A use is held back until QEMU's next block has shown the model to be right. */
extern bool findings_unconfirmed;
void findings_confirm(bool interrupts);
void findings_drop(void);

/* The finding that is waiting, if any. */
struct emulator_finding findings_take(void);

/* The layer above supplies this. It has the target interrupted before that goes much further. */
void findings_interrupt_target(void);
