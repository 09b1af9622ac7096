#include "heap/shadow.h"

#include <string.h>

/* newlib's memset stores 16 bytes a round; a large block is worth a loop that stores 64. */
static void fill(uint8_t *shadow, uint8_t code, size_t count)
{
#ifdef __ARM_FEATURE_UNALIGNED
    for (unsigned codes = code * 0x01010101U; count >= 64; count -= 64, shadow += 64) {
#pragma GCC unroll 16
        for (int i = 0; i < 64; i += 4)
            UNALIGNED_WORD(shadow + i) = codes;
    }
#endif
    if (count > 8)
        memset(shadow, code, count);
    else
        while (count)
            ((volatile uint8_t *)shadow)[--count] = code;
}

void shadow_poison(addr_t start, bytes_t size, enum shadow_code code)
{
    fill(shadow_of(start), code, (size + GRANULE - 1) / GRANULE);
}

void shadow_open(addr_t start, bytes_t size)
{
    fill(shadow_of(start), SHADOW_OPEN, size / GRANULE);
    if (size % GRANULE)
        *shadow_of(start + size) = size % GRANULE;
}

addr_t shadow_first_bad(addr_t start, addr_t end)
{
    for (addr_t at = round_down(start, GRANULE); at < end; at += GRANULE) {
#ifdef __ARM_FEATURE_UNALIGNED
        for (const uint8_t *run = shadow_of(at);
             end - at > 8 * GRANULE && !(UNALIGNED_WORD(run) | UNALIGNED_WORD(run + 4)); run += 8)
            at += 8 * GRANULE;
#endif
        uint8_t code = *shadow_of(at);
        if (code != SHADOW_OPEN) {
            addr_t bad = shadow_is_poison(code) ? at : at + code;
            return MIN(MAX(bad, start), end);
        }
    }
    return end;
}

addr_t shadow_find_below(addr_t from, addr_t floor, enum shadow_code code)
{
    for (addr_t at = round_down(from, GRANULE); at >= floor; at -= GRANULE)
        if (*shadow_of(at) == code)
            return at;
    return 0;
}

addr_t shadow_find_above(addr_t from, addr_t end, enum shadow_code code)
{
    for (; from < end; from += GRANULE)
        if (*shadow_of(from) == code)
            return from;
    return 0;
}
