/* The driver's own account of the blocks, kept outside the heap that is being scored. */
#pragma once

#include "hal/machine.h"

enum {
    LEDGER_MARGIN = 512 /* mapped bytes below the heap, which keep stray writes from the ledger */
};

struct entry {
    addr_t start; /* 0 while the id has no block */
    bytes_t size;
};

struct ledger {
    struct entry *entries; /* by id */
    unsigned *taken;       /* a bit for each 8 bytes of the heap */
    struct range space;
    bytes_t live;
};

/* False if `mem` has no room. */
bool ledger_init(struct ledger *ledger, unsigned ids, struct range space);

/* Enters a block whose first `kept` bytes must hold the id's pattern already, and fills the rest.
 * Returns NULL, or the rule that the block breaks. */
const char *ledger_enter(struct ledger *ledger, unsigned id, struct entry block, bytes_t kept,
                         addr_t heap_top);

bool ledger_is_intact(const struct ledger *ledger, unsigned id);
void ledger_remove(struct ledger *ledger, unsigned id);

/* Whether the `size` bytes just below the heap, up to LEDGER_MARGIN, are as ledger_init() left
 * them. */
bool ledger_margin_is_intact(const struct ledger *ledger, bytes_t size);
