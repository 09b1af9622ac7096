/* A long decimal number, which can hold any double exactly. Nothing is allocated. */
#pragma once

#include "hal/machine.h"

enum {
    LIMB_DIGITS = 9,
    LIMB = 1000000000,
    MOST_LIMBS = 88, /* a value halfway between two doubles has up to 768 digits */
};

struct decimal {
    unsigned limbs[MOST_LIMBS + 1]; /* least significant first */
    int count;
    int point;       /* how many of the digits follow the decimal point */
    bool is_inexact; /* digits that were not zero have been dropped from the end */
};

/* `number = number * factor + (carry << limb)`, the point aside. */
void decimal_multiply_add(struct decimal *number, int limb, unsigned factor, uint64_t carry);

/* Multiplies by 2 to the power of `exponent`, which may be negative. */
void decimal_scale(struct decimal *number, int exponent);

/* The digit that is worth 10^place. */
unsigned decimal_digit(const struct decimal *number, int place);

int decimal_highest_place(const struct decimal *number);

/* The lowest digit from `place` up to `most` that is not zero, or `most`. */
int decimal_lowest_place(const struct decimal *number, int place, int most);

/* To nearest even. The digits below `place` stay, and are not to be used. */
void decimal_round(struct decimal *number, int place);
