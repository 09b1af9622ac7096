#include "heap/shadow/variable_names.h"

#include <string.h>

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
    int candidates = 2; /* the owner of this gap, and the global after it */
    for (addr_t at = round_down(finding->culprit, GRANULE); at < layout_globals().end && candidates;
         at += GRANULE) {
        if (*shadow_of(at) != SHADOW_GLOBAL_GAP || WORD(at) != ~WORD(at + 4))
            continue;
        const struct global *global = pointer_to(WORD(at + 4));
        const char *name = pointer_to(global->name);
        if (global->start <= finding->culprit + 4 * GRANULE)
            keep_if_nearer(finding, global->start, global->size, name, strlen(name));
        candidates--;
    }
}

static unsigned next_number(const char **text)
{
    unsigned value = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        value = value * 10 + (unsigned)(**text - '0');
    if (**text)
        ++*text;
    return value;
}

/* The description reads "COUNT", then "OFFSET SIZE LENGTH NAME:LINE" for each variable. */
void variable_locate_in_frame(struct finding *finding, addr_t frame, const char *text)
{
    for (unsigned count = next_number(&text); count; count--) {
        addr_t start = frame + next_number(&text);
        bytes_t size = next_number(&text);
        unsigned length = next_number(&text), name_length = 0;
        while (name_length < length && text[name_length] != ':')
            name_length++;
        keep_if_nearer(finding, start, size, text, name_length);
        text += length + 1;
    }
}

static void locate_alloca(struct finding *finding, addr_t gap)
{
    while (*shadow_of(gap) == SHADOW_ALLOCA_BEFORE)
        gap += GRANULE;
    keep_if_nearer(finding, gap, shadow_first_bad(gap, layout_ram().end) - gap, NULL, 0);
}

void variable_locate_local(struct finding *finding)
{
    addr_t frame = variable_frame_below(finding->culprit);
    if (frame && *shadow_of(frame) == SHADOW_FRAME_START)
        variable_locate_in_frame(finding, frame, pointer_to(WORD(frame + 4)));
    else if (frame)
        locate_alloca(finding, frame);
}
