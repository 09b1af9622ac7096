/* Reads a command line: `[NAME =] VERB ARGUMENT...`, as a shell or as C would spell it.
 * It prints nothing and knows no command. */
#pragma once

#include "hal/machine.h"

enum {
    WORD_SIZE = 24 /* with its end */
};

struct words {
    const char *at;
    /* The first thing that went wrong, and the word that it is about. Reading then stops. */
    const char *problem;
    char culprit[WORD_SIZE];
    bool (*look_up)(const char *name, addr_t *value);
};

/* Takes off comments, a byte-order mark and C's punctuation, in place, and starts reading.
 * `target` gets the name before an `=`, or "". */
void words_begin(struct words *words, char *line, char target[WORD_SIZE]);

bool words_at_end(struct words *words);

/* The next word, in lower case. False, with no problem noted, at the end of the line. */
bool words_next(struct words *words, char word[WORD_SIZE]);

/* The next expression: numbers, names, NULL and SIZE_MAX, with + - * and brackets.
 * Its value fits in 32 bits, signed or not. 0 after a problem. */
int64_t words_signed(struct words *words, const char *what);
unsigned words_value(struct words *words, const char *what);

/* The same, or `fallback` at the end of the line. */
unsigned words_optional(struct words *words, const char *what, unsigned fallback);

/* True if the line has been read to its end without a problem. */
bool words_done(struct words *words);

/* `problem` may hold one %s, for `culprit`. Always false. */
bool words_fail(struct words *words, const char *problem, const char *culprit);
