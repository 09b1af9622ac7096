/* The one place that decides whether an access is legal, and why not. */
#pragma once

#include "heap/finding.h"
#include "heap/shadow/shadow.h"

/* A longer range could run far past the shadow's end, or wrap round. */
enum {
    PLAINLY_FINE_BYTES = 2048
};

/* True if the access is legal. Otherwise raises a finding against `site`.
 * Outside RAM, all but the null range and the gaps of globals passes, and is not touched. */
bool check_access_at(addr_t address, bytes_t size, enum action action, site_t site);

/* The decision alone, for an address and a size. A no fills in the kind and the culprit. */
bool access_is_legal(struct finding *access);

/* The first byte of a range that may not be used, or 0. The null range is not looked at. */
addr_t access_first_bad(addr_t address, bytes_t size);

/* A quick yes for a range that lies in open granules. No means "ask". */
HOT bool access_is_plainly_fine(addr_t address, bytes_t size)
{
    if (unlikely(size - 1 >= PLAINLY_FINE_BYTES))
        return false;
    unsigned last = address % GRANULE + (size - 1);
    const uint8_t *shadow = shadow_nearest(address);
    if (last < GRANULE)
        return shadow_allows(shadow, last);
    const uint8_t *final = shadow + last / GRANULE;
    if (!shadow_allows(final, last % GRANULE))
        return false;
    unsigned codes = 0;
    if (!HAS_UNALIGNED_ACCESS) {
        while (shadow < final)
            codes |= *shadow++;
    } else if (last < 5 * GRANULE) { /* one word holds them all; the bytes beyond are shifted out */
        codes = UNALIGNED_WORD(shadow) << (32 - (last & ~7U));
    } else {
        for (codes = UNALIGNED_WORD(final -= 4); shadow < final; shadow += 4)
            codes |= UNALIGNED_WORD(shadow);
    }
    return !codes;
}
