#include "monitor/host/plugin/lifetimes.h"

#include <stdlib.h>

#include "heap/shadow/codes.h"
#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/frames.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"

enum {
    FRAME_HEADER = 32 /* which other tasks may read at any time */
};

struct emulator_range shadow_range;

static uint8_t *codes; /* the shadow before each store, which QEMU reports only afterwards */
static struct history {
    uint32_t allocated, freed;
    uint32_t frame; /* the start of the guarded frame outside the stack that it is part of */
} * histories;

void lifetimes_reset(void)
{
    free(codes);
    free(histories);
    shadow_range = (struct emulator_range){0};
    codes = malloc(mirror.banks->size / GRANULE);
    histories = calloc(mirror.banks->size / GRANULE, sizeof *histories);
    if (!codes || !histories)
        abort();
}

void lifetimes_watch(void)
{
    const struct bank *ram = mirror.banks;
    uint32_t start = cpu.layout.shadow_offset + ram->start / GRANULE, size = ram->size / GRANULE;
    if (is_in_ram(start, size)) {
        shadow_range = (struct emulator_range){start, start + size};
        memcpy(codes, ram->bytes + (start - ram->start), size);
    }
}

static unsigned usable_bytes(uint8_t code)
{
    return shadow_is_poison(code) ? 0 : code && code < GRANULE ? code : GRANULE;
}

/* The compiler may move a variable's first store ahead of the one that opens its scope. So only
 * words that have not been written since the scope last ended become undefined. */
static void end_scope(uint32_t granule)
{
    for (uint32_t word = granule; word < granule + GRANULE; word += 4)
        if (!mirror_load(word, 4).undefined)
            *mirror_origin(word) = (struct origin){.kind = ORIGIN_ENDED_SCOPE};
}

/* A frame outside the stack is given a top of its own, which frames.c knows. */
static struct origin local_in(uint32_t frame, uint32_t place)
{
    return (struct origin){place, (frame + FAKE_FRAME_DEPTH) & DETAIL_MASK, ORIGIN_FRAME};
}

static void reenter_scope(uint32_t granule, uint32_t frame)
{
    for (uint32_t word = granule; word < granule + GRANULE; word += 4)
        if (mirror_origin(word)->kind == ORIGIN_ENDED_SCOPE)
            mirror_undefine(word, 4,
                            frame ? local_in(frame, processor_address()) : processor_frame());
}

void lifetimes_new_frame(uint32_t start, uint32_t size)
{
    if (!is_in_ram(start, size) || size < FRAME_HEADER)
        return;
    mirror_undefine(start + FRAME_HEADER, size - FRAME_HEADER,
                    local_in(start, calls_frames(cpu.call, cpu.layout.program).frames[0] - 3));
    for (uint32_t at = start; at < start + size; at += GRANULE)
        histories[(at - mirror.banks->start) / GRANULE].frame = start;
}

void lifetimes_note(uint32_t address, uint8_t code)
{
    uint32_t index = address - shadow_range.start, granule = mirror.banks->start + index * GRANULE;
    uint8_t old = codes[index];
    if (code == old)
        return;
    codes[index] = code;
    unsigned before = usable_bytes(old), now = usable_bytes(code);
    if (shadow_is_annotation(code))
        return;
    if (shadow_is_annotation(old))
        before = GRANULE;
    if (code == SHADOW_OUT_OF_SCOPE) {
        end_scope(granule);
    } else if (!now) { /* a use of it is a finding of another kind */
        mirror_define(granule, GRANULE);
        if (code == SHADOW_FRAME_START)
            frames_note(granule, histories[index].frame);
        else if (before && shadow_is_heap_poison(code))
            histories[index].freed = cpu.call;
    } else if (old == SHADOW_OUT_OF_SCOPE) {
        reenter_scope(granule, histories[index].frame);
    } else if (now < before && histories[index].allocated) { /* free() looks for a canary there */
        mirror_define(granule + now, GRANULE - now);
    } else if (shadow_is_heap_poison(old)) {
        histories[index] = (struct history){cpu.call};
        if (cpu.layout.heap_is_guarded && !calls_ignores(cpu.call))
            mirror_undefine(granule, now, (struct origin){cpu.call, .kind = ORIGIN_BLOCK});
    }
}

uint32_t lifetimes_call(uint32_t address, bool freed)
{
    if (!is_in_ram(address, 1))
        return NO_CALL;
    const struct history *history = &histories[(address - mirror.banks->start) / GRANULE];
    return freed ? history->freed : history->allocated;
}
