/* Input. The `cordon` command sends a packet only when it is asked for one, so none is lost. */
#include "kernel/console.h"

/* Each starts a header of three bytes. No terminal sends them, as UTF-8 has neither. */
enum {
    PACKET = 0xFD, /* then the length, low byte first; 0 is the end of the input */
    ATTACH = 0xFE, /* then flags, and a number to be echoed */

    ATTACH_SCRIPTED = 1,
    ATTACH_COLOUR = 2,
};

static struct {
    uint16_t left; /* of a packet */
    uint8_t header[3], header_length;
    bool asked;
} input;

static void attach(unsigned flags, unsigned number)
{
    console = (struct console){true, flags & ATTACH_SCRIPTED, .colour = flags & ATTACH_COLOUR};
    console_print(CHANNEL_CONTROL, "\nhello %u ", number);
    console_print_image_id(CHANNEL_CONTROL);
    console_print(CHANNEL_CONTROL, "\n");
}

bool console_has_more(void)
{
    return input.left;
}

int console_read(int (*source)(void), enum input_kind kind)
{
    for (;;) {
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
        if (!input.header_length && byte != PACKET && byte != ATTACH) {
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
        if (!input.left)
            return CONSOLE_END;
    }
}
