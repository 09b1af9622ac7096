/* Promotion: copying objects from the manager that has them to another. */
#pragma once

#include "heap/manager.h"

/* Copies the live block at `start`, and returns the copy. With a `type`, also copies all that its
 * fields reach within the same manager, and keeps sharing and cycles. The originals stay as they
 * are. Returns 0, and leaves no copy behind, if there is no room or after a finding. */
addr_t promote(addr_t start, const struct type *type, struct manager *to, site_t site);
