#include "kernel/scheduler/deeds.h"

#include <string.h>

#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/arena/arena.h"

enum {
    LEAST_CAPACITY = 8
};

struct deeds deeds;

/* ---- What a deed says */

enum deed_kind deeds_kind_in(const struct manager *manager)
{
    if (manager == default_manager)
        return DEED_BLOCK;
    if (manager->kind == MANAGER_REFCOUNT)
        return DEED_COUNTED;
    return manager->kind == MANAGER_GC ? DEED_COLLECTED : DEED_LOAN;
}

addr_t deeds_key(struct manager *manager, addr_t start)
{
    const struct arena *arena = start && manager != default_manager ? as_arena(manager) : NULL;
    return arena && arena->mapped && address_of(arena->first) == start ? address_of(arena) : start;
}

struct deed deeds_draw_up(struct manager *manager, addr_t start, bytes_t size)
{
    enum deed_kind kind = deeds_kind_in(manager);
    if (deeds_key(manager, start) != start)
        return (struct deed){address_of(manager), as_arena(manager)->used, DEED_ARENA};
    return (struct deed){start, kind == DEED_LOAN ? 0 : size, kind};
}

/* ---- The table */

/* The deed, or the empty slot where it would go. */
static struct deed *slot_of(addr_t key)
{
    unsigned index = (key * 0x9E3779B1U >> 8) & (deeds.capacity - 1);
    while (deeds.slots[index].key && deeds.slots[index].key != key)
        index = (index + 1) & (deeds.capacity - 1);
    return &deeds.slots[index];
}

static struct deed *find(addr_t key)
{
    struct deed *deed = key && deeds.count ? slot_of(key) : NULL;
    return deed && deed->key ? deed : NULL;
}

struct deed deeds_look_up(addr_t key)
{
    irq_state state = irq_lock();
    const struct deed *deed = find(key);
    struct deed copy = deed ? *deed : (struct deed){0};
    irq_unlock(state);
    return copy;
}

static void resize(struct deed *deed, bytes_t size)
{
    if (deed->owner)
        deed->owner->owned += size - deed->size;
    deed->size = size;
}

void deeds_follow_arena(struct manager *manager)
{
    irq_state state = irq_lock();
    struct deed *deed = find(address_of(manager));
    if (deed && deed->kind == DEED_ARENA)
        resize(deed, as_arena(manager)->used);
    irq_unlock(state);
}

/* Those that follow are entered again, so that no search stops short at the hole. */
static void empty(struct deed *deed)
{
    resize(deed, 0);
    deeds.count--;
    deed->key = 0;
    for (unsigned index = (unsigned)(deed - deeds.slots);
         deeds.slots[index = (index + 1) & (deeds.capacity - 1)].key;) {
        struct deed next = deeds.slots[index];
        deeds.slots[index].key = 0;
        *slot_of(next.key) = next;
    }
}

struct deed deeds_take(addr_t key)
{
    irq_state state = irq_lock();
    struct deed *deed = find(key), copy = deed ? *deed : (struct deed){0};
    if (deed)
        empty(deed);
    irq_unlock(state);
    return copy;
}

static void unmap(struct deeds table)
{
    if (table.slots)
        mem_unmap(address_of(table.slots), table.capacity * sizeof *table.slots);
}

static bool move_table(unsigned capacity, addr_t (*map)(bytes_t size))
{
    struct deed *slots = pointer_to(map(capacity * sizeof *slots));
    if (!slots)
        return false;
    memset(slots, 0, capacity * sizeof *slots);
    irq_state state = irq_lock();
    struct deeds old = deeds;
    deeds = (struct deeds){slots, old.count, capacity, old.has_run_out};
    for (const struct deed *deed = old.slots; deed < old.slots + old.capacity; deed++)
        if (deed->key)
            *slot_of(deed->key) = *deed;
    irq_unlock(state);
    unmap(old);
    return true;
}

static void drop_spent(void)
{
    for (unsigned i = 0; i < deeds.capacity; i++)
        while (deeds.slots[i].key && deeds.slots[i].kind == DEED_SPENT)
            (void)deeds_take(deeds.slots[i].key);
}

static bool has_room(void)
{
    return deeds.count < deeds.capacity / 4 * 3;
}

bool deeds_reserve(void)
{
    if (has_room())
        return true;
    drop_spent();
    return deeds.count < deeds.capacity / 2 ||
           move_table(MAX(2 * deeds.capacity, LEAST_CAPACITY), mem_map) || has_room();
}

void deeds_shrink(void)
{
    if (deeds.capacity > 2 * LEAST_CAPACITY)
        drop_spent();
    unsigned capacity = LEAST_CAPACITY;
    while (capacity < 4 * deeds.count)
        capacity *= 2;
    if (!deeds.count)
        deeds_drop_all();
    else if (capacity < deeds.capacity / 2)
        (void)move_table(capacity, mem_map_spare);
}

bool deeds_enter(struct deed deed)
{
    if (!deeds_reserve())
        return false;
    irq_state state = irq_lock();
    *slot_of(deed.key) = deed;
    deeds.count++;
    if (deed.owner)
        deed.owner->owned += deed.size;
    irq_unlock(state);
    return true;
}

void deeds_drop_all(void)
{
    unmap(deeds);
    deeds = (struct deeds){0};
}
