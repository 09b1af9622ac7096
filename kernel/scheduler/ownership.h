/* Which task owns which block. A block that main() has allocated, and not sent, has no owner. */
#pragma once

#include "heap/finding.h"
#include "kernel/scheduler/scheduler.h"

void ownership_start(void);

/* These are for the running task. The second ends it if it owns more than its limit. */
void ownership_free_all(site_t site);
void ownership_check_limit(site_t site);
void ownership_inherit(const struct cordon_task *ended);

/* The block is nobody's, and may not be touched, until it is taken. False after a finding. */
bool ownership_give_up(addr_t start, site_t site);
void ownership_take(addr_t start);

/* Adds to a use-after-transfer where its block was sent. */
void ownership_explain(struct finding *finding);
