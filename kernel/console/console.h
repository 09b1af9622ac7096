/* The serial line, as a plain terminal or as channels to the `cordon` command.
 *
 * The line starts plain: all text goes out as it is, with CR before LF. Once the command has
 * attached, a reserved byte starts each channel's text, and text never contains such a byte.
 * That is why nothing a program prints can pass for a report. docs/protocol.md has the bytes. */
#pragma once

#include "hal/io.h"
#include "kernel/console/format.h"

enum channel {
    CHANNEL_OUT = 0xF9,
    CHANNEL_ERR,
    CHANNEL_REPORT,
    /* A plain terminal sees none of these. */
    CHANNEL_JSON,
    CHANNEL_RECORD,
    CHANNEL_CONTROL,
    CHANNEL_FILE,
};

struct console {
    bool framed;
    bool scripted; /* nobody is watching: no prompt and no echo */
    bool colour;
    bool has_files;          /* the command serves a folder */
    bool shares_memory;      /* it can read and write the target's memory, as that of an emulator */
    bool reports_are_output; /* they are what a command prints, and say nothing about the run */
    bool mid_line;           /* on a plain terminal */
    uint8_t channel;
};
extern struct console console;

/* Safe in an interrupt handler. */
void console_write(enum channel channel, const char *text, size_t length);

struct channel_printer {
    struct printer printer;
    enum channel channel;
};
void channel_printer_write(struct printer *self, const char *text, size_t length);

#define PRINTER_TO(channel)                                                                        \
    (&(&(struct channel_printer){{channel_printer_write, 0}, channel})->printer)

__attribute__((format(printf, 2, 3))) void console_print(enum channel channel, const char *text,
                                                         ...);

#define say(...) console_print(CHANNEL_OUT, __VA_ARGS__)

/* The hash of this image, in hexadecimal; nothing if it has none. */
void console_print_image_id(enum channel channel);

enum {
    CONSOLE_END = -3,      /* of the input */
    CONSOLE_ATTACHED = -4, /* the command has just attached */
};

enum input_kind {
    INPUT_KEYS = 'k', /* as they are pressed */
    INPUT_ARGUMENTS = 'a',
    INPUT_DATA = 'd', /* for the program: a terminal sends whole lines */
};

/* The next byte of input, one of the two events above, or what `source` says in place of a byte.
 * `source` is io_poll() or the like. */
int console_read(int (*source)(void), enum input_kind kind);

/* Whether more of what was sent at one time is still to be read. */
bool console_has_more(void);

/* Reads up to `size` bytes at once, if they wait in the mailbox. Returns how many. */
size_t console_read_mail(char *bytes, size_t size);

/* Moves the rest of a packet from the line to the mailbox, so that the line is free for a reply. */
void console_set_input_aside(int (*source)(void));
