/* The pointers that a user has named. */
#pragma once

#include "monitor/shell/words.h"

struct name {
    struct name *next; /* in its bucket */
    addr_t value;
    char text[WORD_SIZE];
};

/* Starts as zeros. */
struct names {
    struct name *buckets[16];
    unsigned count;
    bool fixed; /* takes no pages from `mem` when the first few are used up */
    struct name *page, first[8];
};

struct name *names_find(const struct names *names, const char *text);

/* Makes sure that one more name can be added. False if there is no room. */
bool names_reserve(struct names *names);

/* A new name needs names_reserve() first. */
void names_set(struct names *names, const char *text, addr_t value);

/* The name after `name`, or the first after NULL. NULL at the end. */
const struct name *names_next(const struct names *names, const struct name *name);
