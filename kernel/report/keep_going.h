/* Going on after a finding: each is reported once, and a bad write is taken back. */
#pragma once

#include "heap/finding.h"

/* Takes the pages that the other functions need. Until then they do nothing. */
void keep_going_start(void);

/* Whether this finding has not been seen yet. A short access is noted, so that it can be undone. */
bool keep_going_is_new(const struct finding *finding);

/* The same for the leaks of the sites that `key` stands for. */
bool keep_going_is_new_leak(unsigned key);

/* Whether the write that ends at `end` has been noted so. */
bool keep_going_will_undo(addr_t end);

/* Restores the guarded bytes that the noted accesses have changed. Call it before using a heap. */
void keep_going_undo(void);
