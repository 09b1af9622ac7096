#include "monitor/host/plugin/frames.h"

#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"

enum {
    FRAME_MAGIC = 0x41B58AB3, /* the description's address follows it, and then the function's */
    SLOTS = 1 << 14,          /* a function takes the slot of an earlier one */
};

static struct frame {
    uint32_t function, description;
    uint32_t depth; /* of its start, below the top of the whole frame */
} frames[SLOTS];

void frames_note(uint32_t address, bool is_fake)
{
    if (mirror_load(address, 4).bits != FRAME_MAGIC)
        return;
    uint32_t function = mirror_load(address + 8, 4).bits;
    struct frame *frame = &frames[function / 4 % SLOTS];
    frame->function = function;
    frame->description = mirror_load(address + 4, 4).bits;
    if (!is_fake)
        frame->depth = (cpu.frame_top - address) & DETAIL_MASK;
}

void frames_describe(struct emulator_finding *finding)
{
    struct frame nearest = {0};
    for (const struct frame *frame = frames; frame < frames + SLOTS; frame++)
        if (frame->function <= finding->declared && frame->function > nearest.function)
            nearest = *frame;
    finding->description = nearest.description;
    bool is_fake = finding->frame_offset < -FAKE_FRAME_DEPTH / 2;
    finding->described_offset =
        (is_fake ? FAKE_FRAME_DEPTH : nearest.depth) + (uint32_t)finding->frame_offset;
}
