#include "kernel/scheduler/channel.h"

#include <errno.h>

#include "hal/mem.h"
#include "heap/shadow/check_access.h"
#include "kernel/ports/runtime.h"
#include "kernel/scheduler/disposal.h"
#include "kernel/scheduler/ownership.h"
#include "kernel/scheduler/transfer.h"

static unsigned seal_of(const struct cordon_channel *channel)
{
    return address_of(channel) ^ 0xC4A77E15U;
}

static bytes_t bytes_for(size_t capacity)
{
    return sizeof(struct cordon_channel) + capacity * sizeof(addr_t);
}

static bool raise_gone(const struct cordon_channel *channel, site_t site)
{
    finding_raise(&(struct finding){channel ? FINDING_USE_AFTER_FREE : FINDING_NULL, ACTION_OTHER,
                                    site, .detail = "a use of a channel that is not there"});
    return false;
}

/* It may be freed while a task waits for it, so this is asked after every wait too. */
static bool is_there(const struct cordon_channel *channel, site_t site)
{
    scheduler_enter();
    addr_t address = address_of(channel);
    return (range_holds(mem_top(), address) && !*shadow_of(address) &&
            channel->seal == seal_of(channel)) ||
           raise_gone(channel, site);
}

enum level {
    EMPTY,
    FULL,
};

/* Waits while it is open and at that level. False if it still is, or has gone. */
static bool wait_while(struct cordon_channel *channel, enum level level, unsigned milliseconds,
                       site_t site)
{
    uint64_t deadline = NO_DEADLINE;
    unsigned serial = 0;
    for (bool is_in_time = true; is_there(channel, site);) {
        if (serial && serial != channel->serial)
            return raise_gone(channel, site);
        serial = channel->serial;
        if (channel->is_closed || channel->count != (level == FULL ? channel->capacity : 0))
            return true;
        if (!is_in_time || !milliseconds) {
            errno = ETIMEDOUT;
            return false;
        }
        if (milliseconds != CORDON_FOREVER && deadline == NO_DEADLINE)
            deadline = scheduler_deadline(milliseconds * 1000ULL);
        is_in_time = scheduler_wait(channel, deadline, site);
    }
    return false;
}

PUBLIC struct cordon_channel *cordon_channel(size_t capacity)
{
    scheduler_enter();
    capacity = MAX(capacity, 1);
    struct cordon_channel *channel =
        capacity < (mem_region().end - mem_region().start) / sizeof(addr_t)
            ? runtime_set_aside(bytes_for(capacity))
            : NULL;
    if (!channel) {
        errno = ENOMEM;
        return NULL;
    }
    static unsigned made;
    *channel = (struct cordon_channel){seal_of(channel), ++made, capacity};
    for (unsigned i = 0; i < capacity; i++)
        channel->blocks[i] = 0;
    return channel;
}

bool channel_send(struct cordon_channel *channel, const addr_t *slot, unsigned milliseconds,
                  site_t site)
{
    if (!wait_while(channel, FULL, milliseconds, site))
        return false;
    if (channel->is_closed) {
        errno = EPIPE;
        return false;
    }
    if (!transfer_give_up(slot, site))
        return false;
    channel->blocks[(channel->first + channel->count++) % channel->capacity] = *slot;
    scheduler_wake(channel);
    return true;
}

PUBLIC bool cordon_send(struct cordon_channel *channel, void *slot, unsigned milliseconds)
{
    if (!check_access_at(address_of(slot), sizeof(addr_t), ACTION_WRITE, CALLER) ||
        !channel_send(channel, slot, milliseconds, CALLER))
        return false;
    WORD(address_of(slot)) = 0; /* now, as a counted slot has lost its share */
    return true;
}

static void *take_first(struct cordon_channel *channel)
{
    addr_t block = channel->blocks[channel->first];
    channel->blocks[channel->first] = 0; /* or a leak scan would follow it */
    channel->first = (channel->first + 1) % channel->capacity;
    channel->count--;
    transfer_take(block);
    return pointer_to(block);
}

void *channel_receive(struct cordon_channel *channel, unsigned milliseconds, site_t site)
{
    if (!wait_while(channel, EMPTY, milliseconds, site))
        return NULL;
    if (!channel->count) {
        errno = EPIPE;
        return NULL;
    }
    /* If it is too much for this task, it stays for the next. */
    ownership_check_limit(transfer_size(channel->blocks[channel->first]), site);
    scheduler_wake(channel);
    return take_first(channel);
}

PUBLIC void *cordon_receive(struct cordon_channel *channel)
{
    return channel_receive(channel, CORDON_FOREVER, CALLER);
}

PUBLIC void *cordon_receive_within(struct cordon_channel *channel, unsigned milliseconds)
{
    return channel_receive(channel, milliseconds, CALLER);
}

PUBLIC void cordon_close(struct cordon_channel *channel)
{
    if (is_there(channel, CALLER)) {
        channel->is_closed = true;
        scheduler_wake(channel);
    }
}

PUBLIC void cordon_channel_free(struct cordon_channel *channel)
{
    if (!channel || !is_there(channel, CALLER))
        return;
    while (channel->count)
        disposal_of_one(address_of(take_first(channel)), CALLER);
    scheduler_wake(channel);
    channel->seal = 0;
    runtime_give_back(channel, bytes_for(channel->capacity));
}
