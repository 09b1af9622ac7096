#include "heap/shadow.h"

#include <string.h>

void shadow_poison(addr_t start, bytes_t size, enum shadow_code code)
{
    memset(shadow_of(start), code, (size + GRANULE - 1) / GRANULE);
}

void shadow_open(addr_t start, bytes_t size)
{
    memset(shadow_of(start), SHADOW_OPEN, size / GRANULE);
    if (size % GRANULE)
        *shadow_of(start + size) = size % GRANULE;
}

addr_t shadow_first_bad(addr_t start, addr_t end)
{
    for (addr_t at = round_down(start, GRANULE); at < end; at += GRANULE) {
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
