#include "monitor/host/plugin/mirror.h"

#include <stdlib.h>

enum {
    VECTOR_TABLE_BYTES = 1024
};

struct mirror mirror;

void mirror_forget(void)
{
    free(mirror.undefined);
    if (!(mirror.undefined = calloc(mirror.banks->size, 1)))
        abort();
}

void mirror_reset(void)
{
    mirror_forget();
    free(mirror.origins);
    if (!(mirror.origins = calloc(mirror.banks->size / 4, sizeof *mirror.origins)))
        abort();
}

void mirror_locate(uint32_t address, void *host)
{
    for (struct bank *bank = mirror.banks; bank < mirror.banks + BANKS; bank++)
        if (host && !bank->bytes && address - bank->start < bank->size)
            bank->bytes = (uint8_t *)host - (address - bank->start);
}

void mirror_define(uint32_t address, uint32_t size)
{
    if (is_in_ram(address, size))
        memset(mirror.undefined + (address - mirror.banks->start), 0, size);
}

void mirror_undefine(uint32_t address, uint32_t size, struct origin origin)
{
    if (!size || !is_in_ram(address, size))
        return;
    memset(mirror.undefined + (address - mirror.banks->start), 0xFF, size);
    struct origin *last = mirror_origin(address + size - 1);
    for (struct origin *word = mirror_origin(address); word <= last; word++)
        *word = origin;
}

void mirror_write(uint32_t address, const void *bytes, uint32_t size)
{
    if (is_in_ram(address, size))
        memcpy(mirror.banks->bytes + (address - mirror.banks->start), bytes, size);
    mirror_define(address, size);
}

static struct value load_undefined(uint32_t address, unsigned size)
{
    uint32_t offset = address - mirror.banks->start;
    struct value value = {read_bytes(mirror.banks->bytes + offset, size),
                          read_bytes(mirror.undefined + offset, size)};
    uint32_t first = address + (value.undefined ? (unsigned)__builtin_ctz(value.undefined) / 8 : 0);
    value.origin = *mirror_origin(first);
    if (value.origin.kind == ORIGIN_FRAME) /* from here on, its address no longer tells which */
        value.origin = (struct origin){value.origin.place,
                                       (value.origin.detail - first) & DETAIL_MASK, ORIGIN_LOCAL};
    return value;
}

struct value mirror_load_slowly(uint32_t address, unsigned size)
{
    if (is_in_ram(address, size))
        return load_undefined(address, size);
    if (address < VECTOR_TABLE_BYTES) /* a core boots from 0, so flash appears there too */
        address += mirror.banks[1].start;
    for (const struct bank *bank = mirror.banks + 1; bank < mirror.banks + BANKS; bank++)
        if (bank->bytes && (uint64_t)(address - bank->start) + size <= bank->size)
            return constant(read_bytes(bank->bytes + (address - bank->start), size));
    return UNKNOWN;
}

/* A word keeps its origin for as long as that may be needed for its other bytes. */
void mirror_store_slowly(uint32_t address, unsigned size, const struct value *value)
{
    for (unsigned i = 0; i < size; i++) {
        uint8_t undefined = (uint8_t)(value->undefined >> 8 * i);
        struct origin *origin = mirror_origin(address + i);
        mirror.undefined[address + i - mirror.banks->start] = undefined;
        if (undefined)
            *origin = value->origin;
        else if (origin->kind >= ORIGIN_RETURN_ADDRESS)
            *origin = (struct origin){0};
    }
}
