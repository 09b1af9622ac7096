/* Keeps the model in step with QEMU, which tells it of two things only: that a block of
 * instructions is about to run, and that one of them has touched memory. */
#pragma once

#include "monitor/host/plugin/instruction.h"

struct code_block {
    unsigned count;
    struct instruction instructions[];
};

/* Starts with nothing known. The mirror's banks have been set. */
void follow_reset(void);

void follow_block(struct code_block *block);
void follow_access(struct instruction *instruction, uint32_t address);

/* The layer above supplies this. The model has lost its way at `address`; it has taken everything
 * for defined, and goes on from what QEMU tells it. */
void follow_mismatched(uint32_t address);
