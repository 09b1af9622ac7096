#include "kernel/console/frames.h"

#include "hal/irq.h"

enum {
    ESCAPE = 0xF8 /* this byte and those above it are sent after it, less their top bit */
};

/* The variable changes first. Whenever a handler interrupts, it can then restore the channel. */
static void select_channel(uint8_t channel)
{
    console.channel = channel;
    irq_fence();
    io_put(channel);
}

void frames_write(enum channel channel, const uint8_t *byte, const uint8_t *end)
{
    uint8_t interrupted = irq_active() ? console.channel : 0;
    if (console.channel != channel || interrupted)
        select_channel(channel);
    for (; byte < end; byte++) {
        if (*byte >= ESCAPE) {
            irq_state state = irq_lock();
            io_put(ESCAPE);
            io_put(*byte & 0x7F);
            irq_unlock(state);
        } else {
            io_put(*byte);
        }
    }
    if (interrupted && interrupted != channel)
        select_channel(interrupted);
}
