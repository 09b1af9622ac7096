#include "heap/shadow/variable_names.h"

#include <string.h>

#include "heap/shadow/fake_frames.h"
#include "heap/shadow/globals.h"
#include "heap/shadow/variables.h"

static bytes_t distance_to(addr_t address, addr_t start, bytes_t size)
{
    if (address < start)
        return start - address;
    return address < start + size ? 0 : address - (start + size) + 1;
}

static void keep_if_nearer(struct finding *finding, addr_t start, bytes_t size, const char *name,
                           size_t name_length)
{
    struct block *best = &finding->block;
    if (best->start && distance_to(finding->culprit, start, size) >=
                           distance_to(finding->culprit, best->start, best->size))
        return;
    best->start = start;
    best->size = size;
    finding->name = name;
    finding->name_length = (unsigned)name_length;
}

void variable_locate_global(struct finding *finding)
{
    EACH_GLOBAL (global) {
        const char *name = pointer_to(global->name);
        if (finding->culprit - (global->start - GAP_UNIT) < global->size_with_gap + GAP_UNIT)
            keep_if_nearer(finding, global->start, global->size, name, strlen(name));
    }
}

void variable_locate_in_frame(struct finding *finding, addr_t frame, addr_t description)
{
    const char *text = frame_locals(description);
    for (struct local local; frame_next_local(frame, &text, &local);)
        keep_if_nearer(finding, local.start, local.size, local.name, local.name_length);
}

static void locate_alloca(struct finding *finding, addr_t gap)
{
    while (*shadow_of(gap) == SHADOW_ALLOCA_BEFORE)
        gap += GRANULE;
    keep_if_nearer(finding, gap, shadow_first_bad(gap, layout_ram().end) - gap, NULL, 0);
}

void variable_locate_local(struct finding *finding)
{
    addr_t frame = fake_frames_find(finding->culprit);
    if (!frame && !(frame = variable_frame_below(finding->culprit)))
        return;
    if (*shadow_of(frame) == SHADOW_ALLOCA_BEFORE)
        locate_alloca(finding, frame);
    else
        variable_locate_in_frame(finding, frame, frame_at(frame)->description);
    if (finding->kind == FINDING_USE_AFTER_RETURN && finding->name)
        finding->declared = site_of_instruction(frame_at(frame)->function & ~1U);
}
