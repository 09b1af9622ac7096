/* The quarantine: freed blocks, first in and first out, linked through their headers.
 * Its functions need interrupts masked. */
#pragma once

#include "heap/chunks/chunks.h"

struct quarantine {
    addr_t oldest, newest; /* payloads; both 0 when it is empty */
    bytes_t bytes;         /* of whole chunks */
    bytes_t budget;
    addr_t oversize; /* the newest block that is larger than the budget waits beside the rest */
};

/* `start` is a block that has just been marked as quarantined, in a chunk of `size` bytes. */
void quarantine_push(struct quarantine *quarantine, addr_t start, bytes_t size);

/* Removes the oldest block, and returns it. Returns 0, with nothing changed, if its header is
 * damaged. The quarantine is not empty. */
addr_t quarantine_pop(struct quarantine *quarantine, const struct chunks *chunks);

/* Forgets every block. They stay guarded, and are never used again. */
void quarantine_abandon(struct quarantine *quarantine);
