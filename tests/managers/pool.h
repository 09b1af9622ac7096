/* A pool of a program's own, whose objects do not start on a granule. */
#pragma once

#include <cordon.h>

struct frame {
    struct frame *next;
    int length;
    char bytes[12];
};

static struct frame frames[6], *spare;

static void pool_start(void)
{
    for (int i = 0; i < 6; i++)
        frames[i].next = spare, spare = &frames[i];
    cordon_pool(frames, sizeof frames);
}

static inline struct frame *next_spare(void)
{
    struct frame *frame = spare;
    spare = frame->next;
    return frame;
}

#define GET()      (spare ? (cordon_pool_take(spare, sizeof *spare), next_spare()) : NULL)
#define PUT(frame) ((frame)->next = spare, spare = (frame), cordon_pool_give(frame))
