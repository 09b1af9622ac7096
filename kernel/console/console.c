#include "kernel/console/console.h"

#include "hal/memory_map.h"
#include "kernel/console/frames.h"

struct console console;

void console_write(enum channel channel, const char *text, size_t length)
{
    const uint8_t *byte = (const uint8_t *)text, *end = byte + length;
    if (console.framed) {
        frames_write(channel, byte, end);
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
