#include "kernel/scheduler/deeds.h"

#include <string.h>

#include "hal/mem.h"

struct deeds deeds;

static unsigned home_of(addr_t start)
{
    return (start * 0x9E3779B1U >> 8) & (deeds.capacity - 1);
}

/* The deed, or the empty slot where it would go. */
static struct deed *slot_of(addr_t start)
{
    unsigned index = home_of(start);
    while (deeds.slots[index].start && deeds.slots[index].start != start)
        index = (index + 1) & (deeds.capacity - 1);
    return &deeds.slots[index];
}

struct deed *deeds_find(addr_t start)
{
    struct deed *deed = deeds.count ? slot_of(start) : NULL;
    return deed && deed->start ? deed : NULL;
}

bool deeds_reserve(void)
{
    if (deeds.count < deeds.capacity / 4 * 3)
        return true;
    struct deeds old = deeds;
    unsigned capacity = MAX(2 * old.capacity, 8);
    struct deed *slots = pointer_to(mem_map(capacity * sizeof *slots));
    if (!slots)
        return false;
    deeds = (struct deeds){memset(slots, 0, capacity * sizeof *slots), old.count, capacity};
    for (const struct deed *deed = old.slots; deed < old.slots + old.capacity; deed++)
        if (deed->start)
            *slot_of(deed->start) = *deed;
    if (old.slots)
        mem_unmap(address_of(old.slots), old.capacity * sizeof *slots);
    return true;
}

void deeds_drop_all(void)
{
    if (deeds.slots)
        mem_unmap(address_of(deeds.slots), deeds.capacity * sizeof *deeds.slots);
    deeds = (struct deeds){0};
}

void deeds_add(struct deed deed)
{
    struct deed *stale = deeds_find(deed.start); /* of an object whose arena has been reset */
    if (stale)
        deeds_remove(stale);
    *slot_of(deed.start) = deed;
    deeds.count++;
    if (deed.owner)
        deed.owner->owned += deed.size;
}

/* Those that follow are entered again, so that no search stops short at the hole. */
void deeds_remove(struct deed *deed)
{
    if (deed->owner)
        deed->owner->owned -= deed->size;
    deeds.count--;
    deed->start = 0;
    for (unsigned index = (unsigned)(deed - deeds.slots);
         deeds.slots[index = (index + 1) & (deeds.capacity - 1)].start;) {
        struct deed next = deeds.slots[index];
        deeds.slots[index].start = 0;
        *slot_of(next.start) = next;
    }
}
