#include "hal/cortex_m/thumb.h"

#include "hal/memory_map.h"

static unsigned halfword(addr_t address)
{
    return *(const uint16_t *)pointer_to(address);
}

static bool could_be_return_address(addr_t address)
{
    return address % 2 && address >= NULL_PAGE && is_code(address - 5);
}

addr_t thumb_callee(addr_t return_address)
{
    if (!could_be_return_address(return_address))
        return 0;
    unsigned first = halfword(return_address - 5), second = halfword(return_address - 3);
    if (first >> 11 != 0x1E || (second & 0xD000) != 0xD000)
        return 0;
    unsigned sign = first >> 10 & 1;
    unsigned offset = -sign << 24 | (~(second >> 13 ^ sign) & 1) << 23 |
                      (~(second >> 11 ^ sign) & 1) << 22 | (first & 0x3FF) << 12 |
                      (second & 0x7FF) << 1;
    return return_address - 1 + offset;
}

bool thumb_follows_call(addr_t return_address)
{
    return thumb_callee(return_address) || (could_be_return_address(return_address) &&
                                            halfword(return_address - 3) >> 7 == 0x4780 >> 7);
}
