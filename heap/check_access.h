/* The one place that decides whether an access is legal, and why not. */
#pragma once

#include "heap/finding.h"
#include "heap/shadow.h"

/* True if the access is legal. Otherwise raises a finding against `site`.
 * Addresses outside RAM and the null page pass, and are not touched. */
bool check_access_at(addr_t address, bytes_t size, enum action action, site_t site);

/* The decision alone, for an address and a size. A no fills in the kind and the culprit. */
bool access_is_legal(struct finding *access);

/* The first byte of a range that lies in RAM and may not be used, or 0. */
addr_t access_first_bad(addr_t address, bytes_t size);

/* A quick yes for a range that lies in open granules, or outside RAM. No means "ask". */
HOT bool access_is_plainly_fine(addr_t address, bytes_t size)
{
    struct range ram = layout_ram();
    addr_t last = address + size - 1;
    if (last < address) /* empty, or wrapped */
        return false;
    if (address < ram.start || last >= ram.end)
        return address >= NULL_PAGE && (last < ram.start || address >= ram.end);

    const uint8_t *shadow = shadow_of(address), *final = shadow_of(last);
#ifdef __ARM_FEATURE_UNALIGNED
    for (; final - shadow >= 4; shadow += 4)
        if (UNALIGNED_WORD(shadow))
            return false;
#endif
    for (; shadow < final; shadow++)
        if (*shadow)
            return false;
    return *final == SHADOW_OPEN || (int8_t)*final > (int)(last % GRANULE);
}
