#include "kernel/report/keep_going.h"

#include <string.h>

#include "hal/emulator.h"
#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/shadow/shadow.h"
#include "kernel/malloc/observers.h"
#include "kernel/report/report.h"
#include "kernel/report/verdict.h"

enum {
    SNAPSHOTS = 8,
    LEAST_KEYS = 64,
    REGION_BYTES_PER_KEY = 512,
};

/* Guarded bytes, as they were before a bad access. Reads count too: once the compiler has checked
 * a read, it leaves out the check of a write to the same place. */
struct snapshot {
    addr_t start;
    bytes_t size;
    uint8_t bytes[32];
};

static struct {
    struct snapshot snapshots[SNAPSHOTS]; /* a ring */
    unsigned taken;
    unsigned key_count, capacity;
    unsigned keys[]; /* a hash set of the findings so far */
} * state;

static void undo_before(struct heap_call *call)
{
    (void)call;
    keep_going_undo();
}

void keep_going_start(void)
{
    static struct observer observer = {undo_before};
    observers_add(&observer);
    unsigned capacity =
        MAX((mem_region().end - mem_region().start) / REGION_BYTES_PER_KEY, LEAST_KEYS);
    bytes_t size = sizeof *state + capacity * sizeof *state->keys;
    if (!(state = pointer_to(mem_map(size))))
        verdict_refuse("the region is too small to keep going after a finding");
    memset(state, 0, size);
    state->capacity = capacity;
}

__attribute__((noinline)) static void restore(void)
{
    emulator_ignore();
    for (unsigned i = 0; i < MIN(state->taken, SNAPSHOTS); i++) {
        const struct snapshot *snapshot = &state->snapshots[i];
        uint8_t *bytes = pointer_to(snapshot->start);
        for (addr_t at = snapshot->start, k = 0; k < snapshot->size; at++, k++)
            if (bytes[k] != snapshot->bytes[k] && shadow_first_bad(at, at + 1) == at)
                bytes[k] = snapshot->bytes[k]; /* what has become usable since is the program's */
    }
}

void keep_going_undo(void)
{
    if (!state || !state->taken)
        return;
    irq_state mask = irq_lock();
    restore();
    state->taken = 0;
    irq_unlock(mask);
}

bool keep_going_will_undo(addr_t end)
{
    if (!state || !state->taken)
        return false;
    const struct snapshot *latest = &state->snapshots[(state->taken - 1) % SNAPSHOTS];
    return latest->start + latest->size == end;
}

static void take_snapshot(const struct finding *finding)
{
    bytes_t size = finding->address + finding->size - finding->culprit;
    if (size > sizeof state->snapshots->bytes || size > layout_ram().end - finding->culprit ||
        !is_shadowed(finding->culprit))
        return;
    struct snapshot *snapshot = &state->snapshots[state->taken++ % SNAPSHOTS];
    snapshot->start = finding->culprit;
    snapshot->size = size;
    memcpy(snapshot->bytes, pointer_to(snapshot->start), size);
}

/* False if it is there already, or if the set is full. One slot stays empty, to end a search. */
static bool add_key(unsigned key)
{
    unsigned slot = key % state->capacity;
    while (state->keys[slot] && state->keys[slot] != key)
        slot = (slot + 1) % state->capacity;
    if (state->keys[slot] || state->key_count == state->capacity)
        return false;
    if (++state->key_count == state->capacity) {
        report_begin();
        report("note: there are more findings, but this board has no room to tell them apart\n");
        report_end(false);
        return false;
    }
    state->keys[slot] = key;
    return true;
}

bool keep_going_is_new(const struct finding *finding)
{
    irq_state mask = irq_lock();
    restore();
    if (finding->action == ACTION_READ || finding->action == ACTION_WRITE)
        take_snapshot(finding);
    /* Damage is the same damage wherever it is noticed. */
    addr_t place =
        finding->kind == FINDING_HEAP_CORRUPTION ? finding->culprit : site_key(finding->site);
    bool is_new = add_key(place ^ (finding->kind + 1U) << 27);
    irq_unlock(mask);
    return is_new;
}

bool keep_going_is_new_leak(unsigned key)
{
    return keep_going_is_new(&(struct finding){FINDING_LEAK, ACTION_OTHER, site_in_code(key)});
}
