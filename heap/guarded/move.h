/* Moving blocks, for an owner that knows every pointer to them. The heap keeps no callers, has no
 * wide blocks, and is not used in interrupt handlers. */
#pragma once

#include "heap/guarded/guarded.h"

/* Copies a block in use, with its guards, so that its payload starts at `to`. That goes behind the
 * back of the heap that holds `to`, which needs guarded_rebuild() before its next use. */
void guarded_copy(const struct guarded *heap, addr_t start, addr_t to);

/* The same, and the block is no longer at `start`, whose heap needs rebuilding too. `to` is not
 * below `start`, and the two places may overlap. */
void guarded_move(const struct guarded *heap, addr_t start, addr_t to);

/* Starts a heap afresh round the blocks in use that lie in `space`. Returns their number. */
unsigned guarded_rebuild(struct guarded *heap, struct range space);
