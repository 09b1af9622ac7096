/* A block on its way from one task to another. */
#pragma once

#include "heap/finding.h"
#include "kernel/scheduler/deeds.h"

/* The block that `slot` points to is nobody's, and may not be touched, until it is taken. False
 * after a finding. */
bool transfer_give_up(const addr_t *slot, site_t site);
void transfer_take(addr_t start);

/* What taking it would add to a task's total. */
bytes_t transfer_size(addr_t start);

/* Whether the running code may not free it: it is in a channel, or this task has given it away. */
bool transfer_forbids(struct deed deed);

/* The block is being freed. A later free by its sender is still to name the send. */
void transfer_note_free(struct deed deed);

/* Raises a finding, and answers false, if that arena is in a channel. */
bool transfer_may_use_arena(struct manager *arena, site_t site);

/* Adds to a use-after-transfer where its block was sent. */
void transfer_explain(struct finding *finding);
