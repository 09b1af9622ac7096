/* A block on its way from one task to another. */
#pragma once

#include "heap/finding.h"
#include "kernel/scheduler/deeds.h"

/* The block that `slot` points to is nobody's, and may not be touched, until it is taken. False
 * after a finding. */
bool transfer_give_up(const addr_t *slot, site_t site);
void transfer_take(addr_t start);

/* Whether it has been sent, and is not the running task's. */
static inline bool transfer_forbids(struct deed deed)
{
    return site_kind(deed.sent) != SITE_NONE && deed.owner != current;
}

/* Adds to a use-after-transfer where its block was sent. */
void transfer_explain(struct finding *finding);
