/* Commands that read and write memory. An access to nothing faults, and is reported as that. */
#include <ctype.h>

#include "hal/mem.h"
#include "heap/shadow/check_access.h"
#include "monitor/commands/commands.h"

enum {
    PER_LINE = 16,
    MOST_BYTES = 1 << 20,
};

static volatile uint8_t *byte_at(addr_t address)
{
    return pointer_to(address);
}

static bytes_t read_size(struct call *call, addr_t address, bytes_t fallback)
{
    bytes_t size = words_optional(&call->words, "the size", fallback);
    if (size == 0 || size > MOST_BYTES || address + size - 1 < address)
        (void)words_fail(&call->words, "the size must be from 1 to 1M, and within memory", "");
    return size;
}

/* A register may answer only to an access of its own width. */
static unsigned load(addr_t address, bytes_t size)
{
    if (size == 4 && address % 4 == 0)
        return *(volatile unsigned *)pointer_to(address);
    unsigned value = 0;
    while (size--)
        value = value << 8 | *byte_at(address + size);
    return value;
}

static void print_bytes(addr_t address, bytes_t size)
{
    for (bytes_t count; size; size -= count, address += count) {
        uint8_t bytes[PER_LINE];
        count = MIN(size, PER_LINE);
        for (unsigned i = 0; i < count; i++)
            bytes[i] = *byte_at(address + i);
        say("0x%08x ", address);
        for (unsigned i = 0; i < count; i++)
            say(" %02x", bytes[i]);
        say("%*s", (int)(3 * (PER_LINE - count) + 2), "");
        for (unsigned i = 0; i < count; i++)
            say("%c", isprint(bytes[i]) ? bytes[i] : '.');
        say("\n");
    }
}

void command_read(struct call *call)
{
    addr_t address = words_value(&call->words, "the address");
    bytes_t size = read_size(call, address, 1);
    if (!words_done(&call->words) || !check_access_at(address, size, ACTION_READ, call->site))
        return;
    if (size > sizeof(unsigned)) {
        print_bytes(address, size);
    } else {
        unsigned value = load(address, size);
        say("0x%08x: 0x%0*x (%u)\n", address, 2 * (int)size, value, value);
    }
}

void command_hexdump(struct call *call)
{
    addr_t address = words_value(&call->words, "the address");
    bytes_t size = read_size(call, address, 64);
    if (words_done(&call->words) &&
        (address >= NULL_ZONE || check_access_at(address, size, ACTION_READ, call->site)))
        print_bytes(address, size);
}

/* Up to four bytes hold the value as a number. More are each filled with it. */
static void store(struct call *call, bool checked)
{
    addr_t address = words_value(&call->words, "the address");
    int64_t value = words_signed(&call->words, "the value");
    bytes_t size = read_size(call, address, 1);
    unsigned bits = size > sizeof(unsigned) ? 8 : 8 * size;
    if (!call->words.problem && (value >= 1LL << bits || value < -(1LL << bits) / 2))
        (void)words_fail(&call->words, "the value does not fit; give a size of 2 or 4 after it",
                         "");
    if (!checked && (!range_holds(mem_region(), address) || size > mem_region().end - address))
        (void)words_fail(&call->words, "`poke` keeps to the heap's region", "");
    if (!words_done(&call->words) ||
        (checked && !check_access_at(address, size, ACTION_WRITE, call->site)))
        return;
    if (size == 4 && address % 4 == 0)
        *(volatile unsigned *)pointer_to(address) = (unsigned)value;
    else
        for (bytes_t i = 0; i < size; i++)
            *byte_at(address + i) = (uint8_t)(value >> 8 * i % bits);
}

void command_write(struct call *call)
{
    store(call, true);
}

void command_poke(struct call *call)
{
    store(call, false);
}
