/* The target's memory. Values are read from QEMU's own copy; the mirror adds, for RAM, which bits
 * are undefined, and an origin for each word. */
#pragma once

#include <string.h>

#include "monitor/host/plugin/value.h"

struct bank {
    uint32_t start, size;
    uint8_t *bytes; /* QEMU's; NULL until code has run there, which is how the plugin finds them */
};

enum {
    BANKS = 4
};

extern struct mirror {
    struct bank banks[BANKS]; /* the first is RAM */
    uint8_t *undefined;
    struct origin *origins;
} mirror;

/* Starts with everything defined, once the banks' sizes have been set. */
void mirror_reset(void);

/* QEMU keeps the target's `address` at `host`. */
void mirror_locate(uint32_t address, void *host);

/* Makes everything defined. */
void mirror_forget(void);

/* For a range that may leave RAM. */
void mirror_define(uint32_t address, uint32_t size);
void mirror_undefine(uint32_t address, uint32_t size, struct origin origin);

/* Writes to the target's RAM. */
void mirror_write(uint32_t address, const void *bytes, uint32_t size);

static inline bool is_in_ram(uint32_t address, uint32_t size)
{
    const struct bank *ram = mirror.banks;
    return (uint64_t)(address - ram->start) + size <= ram->size;
}

static inline struct origin *mirror_origin(uint32_t address)
{
    return &mirror.origins[(address - mirror.banks->start) / 4];
}

static inline uint32_t read_bytes(const uint8_t *from, unsigned size)
{
    uint32_t word = 0;
    if (size == 4)
        memcpy(&word, from, 4);
    else
        word = from[0] | (size == 2 ? from[1] << 8 : 0);
    return word;
}

/* Where no memory is known, as at a device, the value is unknown but defined. */
struct value mirror_load_slowly(uint32_t address, unsigned size);
void mirror_store_slowly(uint32_t address, unsigned size, const struct value *value);

/* `size` is 1, 2 or 4. */
static inline struct value mirror_load(uint32_t address, unsigned size)
{
    uint32_t offset = address - mirror.banks->start;
    if (unlikely(!is_in_ram(address, size) || read_bytes(mirror.undefined + offset, size)))
        return mirror_load_slowly(address, size);
    return (struct value){read_bytes(mirror.banks->bytes + offset, size), 0,
                          size == 4 ? mirror.origins[offset / 4] : (struct origin){0}};
}

/* Notes a store to RAM, which QEMU itself carries out. */
static inline void mirror_store(uint32_t address, unsigned size, const struct value *value)
{
    uint32_t offset = address - mirror.banks->start;
    if (likely(size == 4 && offset % 4 == 0)) {
        memcpy(mirror.undefined + offset, &value->undefined, 4);
        mirror.origins[offset / 4] = value->origin;
    } else {
        mirror_store_slowly(address, size, value);
    }
}
