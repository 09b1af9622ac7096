/* Channels: bounded queues of blocks, each in pages of `mem`. cordon.h states their contract. */
#pragma once

#include "heap/site.h"

struct cordon_channel {
    unsigned seal;   /* while it is there */
    unsigned serial; /* tells it from an earlier one at its address */
    unsigned capacity, count, first;
    bool is_closed;
    addr_t blocks[];
};

/* `slot` holds the pointer, and is left as it is. */
bool channel_send(struct cordon_channel *channel, const addr_t *slot, unsigned milliseconds,
                  site_t site);
void *channel_receive(struct cordon_channel *channel, unsigned milliseconds, site_t site);
