#include "heap/shadow/fake_frames.h"

enum {
    REGION_SHARE = 8, /* for all the rings */
    RING_SHARE = 64,
    LEAST_RING = 256, /* bytes */
    MOST_SLOTS = 128,
    TRIES = 4, /* slots that a call looks at */
};

struct rings *rings;

void fake_frames_forget(void)
{
    rings = NULL;
}

static void retire(addr_t frame, bytes_t size)
{
    shadow_poison(frame, size, SHADOW_RETURNED);
    frame_at(frame)->magic = FRAME_RETIRED;
}

static bytes_t pages_for(bytes_t slots)
{
    return slots + FRAME_ALIGN;
}

static bool is_idle(const struct ring *ring, bytes_t slot_size)
{
    for (addr_t slot = ring->slots.start; slot < ring->slots.end; slot += slot_size)
        if (frame_at(slot)->magic != FRAME_RETIRED || *shadow_of(slot) != SHADOW_RETURNED)
            return false;
    return true;
}

/* A program's own needs come first. */
static bool give_back_a_ring(struct mem_lender *self)
{
    (void)self;
    for (unsigned size_class = 0; size_class < FRAME_CLASSES; size_class++) {
        irq_state state = irq_lock();
        struct ring ring = rings->of[size_class];
        bool is_spare = ring.next && is_idle(&ring, SMALLEST_SLOT << size_class);
        if (is_spare)
            rings->of[size_class] = (struct ring){0};
        irq_unlock(state);
        if (is_spare) {
            shadow_poison(ring.slots.start, ring.slots.end - ring.slots.start, SHADOW_RED_ZONE);
            mem_unmap(ring.pages, pages_for(ring.slots.end - ring.slots.start));
            return true;
        }
    }
    return false;
}

/* Sets aside the bytes of a class's ring; 0 if that has been done before, or there is no room. */
static bytes_t plan_ring(unsigned size_class)
{
    bytes_t region = mem_region().end - mem_region().start, slot_size = SMALLEST_SLOT << size_class;
    if (!rings && (rings = pointer_to(mem_map_spare(sizeof *rings)))) {
        *rings = (struct rings){.lender = {give_back_a_ring}, .room = region / REGION_SHARE};
        mem_on_shortage(&rings->lender);
    }
    if (!rings || rings->tried >> size_class & 1)
        return 0;
    rings->tried |= 1U << size_class;
    bytes_t wanted = MIN(MAX(region / RING_SHARE, LEAST_RING), MOST_SLOTS * slot_size);
    bytes_t size = round_down(MIN(MAX(wanted, 2 * slot_size), rings->room), slot_size);
    rings->room -= size;
    return size;
}

COLD static void make_ring(unsigned size_class)
{
    irq_state state = irq_lock();
    bytes_t size = plan_ring(size_class), slot_size = SMALLEST_SLOT << size_class;
    irq_unlock(state);
    addr_t pages = size ? mem_map_spare(pages_for(size)) : 0, start = round_up(pages, FRAME_ALIGN);
    if (!pages)
        return;
    for (addr_t slot = start; slot < start + size; slot += slot_size) {
        frame_at(slot)->description = 0;
        retire(slot, slot_size);
        /* From GCC 13 on, an epilogue clears the byte that a slot's last word points to. */
        WORD(slot + slot_size - 4) = address_of(&frame_at(slot)->spare);
    }
    state = irq_lock();
    rings->of[size_class] = (struct ring){{start, start + size}, start, pages};
    irq_unlock(state);
}

/* An epilogue says "retired" first, and may be interrupted before it has poisoned the rest. */
static bool is_poisoned(addr_t slot, bytes_t slot_size)
{
    const unsigned *codes = (const unsigned *)shadow_of(slot), *end = codes + slot_size / 32;
    while (codes < end && *codes == SHADOW_RETURNED * 0x01010101U)
        codes++;
    return codes == end;
}

addr_t fake_frames_claim_with_care(unsigned size_class, addr_t stack)
{
    if (!rings || !(rings->tried >> size_class & 1))
        make_ring(size_class);
    bytes_t slot_size = SMALLEST_SLOT << size_class;
    for (unsigned tries = rings && rings->of[size_class].next ? TRIES : 0; tries; tries--) {
        addr_t slot = fake_frames_claim_next(&rings->of[size_class], slot_size, stack);
        if (slot && is_poisoned(slot, slot_size))
            return slot;
        if (slot)
            frame_at(slot)->magic = FRAME_RETIRED;
    }
    return 0;
}

void fake_frames_abandon(struct range stack)
{
    for (unsigned size_class = 0; rings && size_class < FRAME_CLASSES; size_class++) {
        struct range slots = rings->of[size_class].slots;
        for (addr_t slot = slots.start; slot < slots.end; slot += SMALLEST_SLOT << size_class)
            if (frame_at(slot)->magic == FRAME_LIVE && range_holds(stack, frame_at(slot)->stack))
                retire(slot, SMALLEST_SLOT << size_class);
    }
}

addr_t fake_frames_find(addr_t address)
{
    for (unsigned size_class = 0; rings && size_class < FRAME_CLASSES; size_class++) {
        struct range slots = rings->of[size_class].slots;
        if (range_holds(slots, address))
            return slots.start + round_down(address - slots.start, SMALLEST_SLOT << size_class);
    }
    return 0;
}
