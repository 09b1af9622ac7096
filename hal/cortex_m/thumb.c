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

/* The word that the instruction at `at` loads from its literal pool, or the value of a MOVW. */
static unsigned constant_at(addr_t at)
{
    unsigned first = halfword(at), second = halfword(at + 2);
    addr_t pool = round_down(at + 4, 4);
    if (first >> 11 == 0x4800 >> 11)
        return WORD(pool + 4 * (first & 0xFF));
    if (first == 0xF8DF && second % 4 == 0)
        return WORD(pool + (second & 0xFFF));
    return first == 0xF64E && second >> 12 == 5 ? 0xE000ED00 | (second & 0xFF) : 0;
}

bool thumb_follows_vtor(addr_t return_address)
{
    enum {
        REACH = 384
    };
    addr_t end = return_address - 1;
    for (addr_t at = end - 4; end - at <= REACH && at >= NULL_PAGE && is_code(at); at -= 2)
        if ((constant_at(at) & ~8U) == 0xE000ED00) /* it is 8 bytes into that block */
            return true;
    return false;
}
