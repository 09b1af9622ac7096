/* The bins: doubly linked lists of free chunks, by size class. For chunks.c alone.
 * Every function needs interrupts masked. */
#pragma once

#include "heap/chunks/chunks.h"

/* Makes `run`, which has no free neighbour, a free chunk. */
void bins_insert(struct chunks *chunks, struct range run);

/* Takes a free chunk out of its bin. If its tags or its links are wrong, every bin is emptied
 * instead, as following them could send a write anywhere; the answer is then false. */
bool bins_remove(struct chunks *chunks, addr_t chunk);

/* A chunk of the smallest class that fits, still in its bin; or 0. A large size shares its class
 * with smaller ones, and only the first few chunks of that class are tried. */
addr_t bins_find(const struct chunks *chunks, bytes_t size);

/* To search a whole class with interrupts let in, its chunks that are too small are set aside one
 * at a time, and then put back. Each function is false once there is nothing more to move. */
bool bins_set_aside(struct chunks *chunks, bytes_t size);
bool bins_put_back(struct chunks *chunks);
