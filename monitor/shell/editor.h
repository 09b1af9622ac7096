/* The line editor. It draws with spaces and backspaces only, so any terminal will do. */
#pragma once

#include "hal/machine.h"

enum {
    LONGEST_LINE = 160
};

enum edit_result {
    EDIT_GOES_ON,
    EDIT_LINE,
    EDIT_TOO_LONG, /* these two refuse the whole line */
    EDIT_DAMAGED,
    EDIT_COMPLETE, /* Tab: call editor_complete() */
    EDIT_END,
};

struct editor {
    char line[LONGEST_LINE + 1];
    uint8_t length, cursor;
    uint8_t escape;   /* how far into an escape sequence */
    uint8_t recalled; /* how far back in the history */
    bool after_return, is_terminal;
    enum edit_result fault;
    char history[164]; /* strings, the newest first */
};

/* Takes a byte or IO_OVERRUN. After EDIT_LINE, `line` holds the line until the next byte. */
enum edit_result editor_feed(struct editor *editor, int byte);

/* Calls `offer` with each word that could stand at the cursor. */
typedef void word_source(bool is_first_word, void (*offer)(const char *word));

/* Completes the word before the cursor, or lists the choices and redraws after `prompt`. */
void editor_complete(struct editor *editor, word_source *source, const char *prompt);
