#include "kernel/console.h"

#include "hal/irq.h"
#include "hal/layout.h"

enum {
    ESCAPE = 0xF8 /* this byte and those above it are sent after it, less their top bit */
};

struct console console;

/* The variable changes first. Whenever a handler interrupts, it can then restore the channel. */
static void select_channel(uint8_t channel)
{
    console.channel = channel;
    irq_fence();
    io_put(channel);
}

static void write_framed(enum channel channel, const uint8_t *byte, const uint8_t *end)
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

void console_write(enum channel channel, const char *text, size_t length)
{
    const uint8_t *byte = (const uint8_t *)text, *end = byte + length;
    if (console.framed) {
        write_framed(channel, byte, end);
        return;
    }
    for (; byte < end && channel <= CHANNEL_REPORT; byte++) {
        if (*byte == '\n')
            io_put('\r');
        io_put(*byte);
        console.mid_line = *byte != '\n';
    }
}

void channel_printer_write(struct printer *self, const char *text, size_t length)
{
    console_write(((struct channel_printer *)self)->channel, text, length);
}

void format(struct printer *printer, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    format_list(printer, text, arguments);
    va_end(arguments);
}

void console_print(enum channel channel, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    format_list(PRINTER_TO(channel), text, arguments);
    va_end(arguments);
}

void console_print_image_id(enum channel channel)
{
    struct range id = layout_image_id();
    for (addr_t at = id.start; at < id.end && at < id.start + 8; at++)
        console_print(channel, "%02x", *(const uint8_t *)pointer_to(at));
}
