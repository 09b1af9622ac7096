/* Input. The `cordon` command sends a packet only when it is asked for one, so none is lost. */
#include "kernel/console/console.h"

#include <string.h>

#include "hal/memory_map.h"
#include "kernel/ports/port.h"

/* Each starts a header of three bytes. No terminal sends them, as UTF-8 has none. */
enum {
    MAILED = 0xFC, /* as PACKET, but the bytes are in the mailbox: QEMU's UARTs are slow */
    PACKET = 0xFD, /* then the length, low byte first; 0 is the end of the input */
    ATTACH = 0xFE, /* then flags, and a number to be echoed */

    ATTACH_SCRIPTED = 1,
    ATTACH_COLOUR = 2,
    ATTACH_FILES = 4,
    ATTACH_SHARED_MEMORY = 8,
    ATTACH_TIMELINE = 16,
};

static struct {
    const uint8_t *mail; /* the rest of the packet, unless that comes by the line */
    uint16_t left;
    uint8_t header[3], header_length;
    bool asked;
} input;

static void attach(unsigned flags, unsigned number)
{
    console = (struct console){true, flags & ATTACH_SCRIPTED, flags & ATTACH_COLOUR,
                               flags & ATTACH_FILES, flags & ATTACH_SHARED_MEMORY};
    console_print(CHANNEL_CONTROL, "\nhello %u %u %u ", number, layout_mailbox().start,
                  layout_mailbox().end - layout_mailbox().start);
    console_print_image_id(CHANNEL_CONTROL);
    console_print(CHANNEL_CONTROL, "\n");
    if (flags & ATTACH_TIMELINE)
        port_start_timeline();
}

bool console_has_more(void)
{
    return input.left;
}

size_t console_read_mail(char *bytes, size_t size)
{
    if (!input.mail)
        return 0;
    size = MIN(size, input.left);
    memcpy(bytes, input.mail, size);
    input.mail += size;
    input.left -= size;
    return size;
}

void console_set_input_aside(int (*source)(void))
{
    if (input.mail)
        return;
    uint8_t *mail = pointer_to(layout_mailbox().start);
    input.left = (uint16_t)MIN(input.left, layout_mailbox().end - layout_mailbox().start);
    for (unsigned i = 0; i < input.left; i++)
        mail[i] = (uint8_t)source();
    input.mail = mail;
}

int console_read(int (*source)(void), enum input_kind kind)
{
    for (;;) {
        if (input.left && input.mail) {
            input.left--;
            return *input.mail++;
        }
        if (console.framed && !input.left && !input.asked) {
            input.asked = true;
            console_print(CHANNEL_CONTROL, "input %c\n", kind);
        }
        int byte = source();
        if (byte == IO_OVERRUN)
            input.left = input.header_length = input.asked = 0;
        if (byte < 0)
            return byte;
        if (input.left) {
            input.left--;
            return byte;
        }
        if (!input.header_length && (byte < MAILED || byte > ATTACH)) {
            if (console.framed) /* a plain terminal has taken over */
                console = (struct console){0};
            return byte;
        }
        input.header[input.header_length++] = (uint8_t)byte;
        if (input.header_length < sizeof input.header)
            continue;
        input.header_length = input.asked = 0;
        if (input.header[0] == ATTACH) {
            attach(input.header[1], input.header[2]);
            return CONSOLE_ATTACHED;
        }
        input.left = (uint16_t)(input.header[1] | input.header[2] << 8);
        input.mail = input.header[0] == MAILED ? pointer_to(layout_mailbox().start) : NULL;
        if (input.mail)
            input.left = (uint16_t)MIN(input.left, layout_mailbox().end - layout_mailbox().start);
        if (!input.left)
            return CONSOLE_END;
    }
}
