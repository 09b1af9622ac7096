#include "kernel/libc/decimal.h"

#include <string.h>

static const unsigned powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

void decimal_multiply_add(struct decimal *number, int limb, unsigned factor, uint64_t carry)
{
    for (; limb < number->count || carry; limb++) {
        carry += limb < number->count ? (uint64_t)number->limbs[limb] * factor : 0;
        number->limbs[limb] = (unsigned)(carry % LIMB);
        carry /= LIMB;
    }
    number->count = limb;
    if (number->count > MOST_LIMBS) {
        number->is_inexact |= number->limbs[0] != 0;
        memmove(number->limbs, number->limbs + 1, --number->count * sizeof *number->limbs);
        number->point -= LIMB_DIGITS;
    }
}

/* 2^-n is 5^n / 10^n. */
void decimal_scale(struct decimal *number, int exponent)
{
    number->point += MAX(-exponent, 0);
    for (int left = exponent < 0 ? -exponent : exponent; left;) {
        unsigned factor = 1;
        for (; left && factor < LIMB / 5; left--)
            factor *= exponent < 0 ? 5 : 2;
        decimal_multiply_add(number, 0, factor, 0);
    }
}

unsigned decimal_digit(const struct decimal *number, int place)
{
    place += number->point;
    if (place < 0 || place / LIMB_DIGITS >= number->count)
        return 0;
    return number->limbs[place / LIMB_DIGITS] / powers[place % LIMB_DIGITS] % 10;
}

int decimal_highest_place(const struct decimal *number)
{
    if (!number->count)
        return 0;
    int place = number->count * LIMB_DIGITS - 1 - number->point;
    while (!decimal_digit(number, place))
        place--;
    return place;
}

int decimal_lowest_place(const struct decimal *number, int place, int most)
{
    for (place = MAX(place, -number->point); place < most && !decimal_digit(number, place);)
        place++;
    return MIN(place, most);
}

void decimal_round(struct decimal *number, int place)
{
    unsigned next = decimal_digit(number, place - 1);
    bool is_tie = next == 5 && decimal_lowest_place(number, -number->point, place - 1) == place - 1;
    if (next < 5 || (is_tie && decimal_digit(number, place) % 2 == 0))
        return;
    place += number->point;
    decimal_multiply_add(number, place / LIMB_DIGITS, 1, powers[place % LIMB_DIGITS]);
}
