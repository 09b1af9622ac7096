#include "heap/shadow/shadow.h"

#include <string.h>

/* newlib's memset stores 16 bytes a round; a large block is worth a loop that stores 64. */
void shadow_fill_long(uint8_t *shadow, uint8_t code, unsigned count)
{
    for (; HAS_UNALIGNED_ACCESS && !FOR_SIZE && count >= 64; count -= 64, shadow += 64) {
#pragma GCC unroll 16
        for (int i = 0; i < 64; i += 4)
            *(volatile unaligned_word *)(shadow + i) = code * 0x01010101U;
    }
    memset(shadow, code, count);
}

static unsigned usable_bytes(addr_t granule)
{
    uint8_t code = *shadow_of(granule);
    return shadow_is_poison(code) ? 0 : code ? code : GRANULE;
}

void shadow_close_bytes(addr_t start, bytes_t size, enum shadow_code code)
{
    addr_t end = start + size, first = round_down(start, GRANULE), last = round_down(end, GRANULE);
    if (end > last && usable_bytes(last) && last + usable_bytes(last) <= end)
        last += GRANULE;
    if (start > first && last > first) {
        if (usable_bytes(first) > start - first)
            *shadow_of(first) = start - first;
        first += GRANULE;
    }
    shadow_poison(first, last - first, code);
}

void shadow_open_bytes(addr_t start, bytes_t size)
{
    addr_t end = start + size, first = round_down(start, GRANULE), last = round_down(end, GRANULE);
    shadow_poison(first, last - first, SHADOW_OPEN);
    if (end > last && last + usable_bytes(last) < end)
        *shadow_of(last) = end - last;
}

/* Whether eight granules in a row are all open. */
static bool are_open(const uint8_t *shadow)
{
    return !(UNALIGNED_WORD(shadow) | UNALIGNED_WORD(shadow + 4));
}

addr_t shadow_first_bad(addr_t start, addr_t end)
{
    for (addr_t at = round_down(start, GRANULE); at < end; at += GRANULE) {
        while (HAS_UNALIGNED_ACCESS && end - at > 8 * GRANULE && are_open(shadow_of(at)))
            at += 8 * GRANULE;
        uint8_t code = *shadow_of(at);
        if (code != SHADOW_OPEN && code != SHADOW_SEEN) {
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
