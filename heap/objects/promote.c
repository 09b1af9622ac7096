#include "heap/objects/promote.h"

#include <string.h>

#include "hal/mem.h"
#include "heap/objects/store.h"
#include "heap/shadow/check_access.h"

/* The entries are a queue of copies to finish, and a hash table from original to copy. */
struct entry {
    addr_t original, copy, type;
    unsigned bucket, next; /* entry numbers, from 1 */
};

enum {
    FIRST_CAPACITY = 4
};

struct promotion {
    struct manager *from, *to;
    site_t site;
    struct entry *entries;
    unsigned count, capacity;
    struct entry first_entries[FIRST_CAPACITY];
};

static unsigned *bucket_of(struct promotion *job, addr_t original)
{
    return &job->entries[(original * 0x9E3779B1U >> 8) & (job->capacity - 1)].bucket;
}

static void index_entry(struct promotion *job, unsigned number)
{
    unsigned *bucket = bucket_of(job, job->entries[number - 1].original);
    job->entries[number - 1].next = *bucket;
    *bucket = number;
}

static void unmap_entries(struct promotion *job)
{
    if (job->entries != job->first_entries)
        mem_unmap(address_of(job->entries), job->capacity * sizeof(struct entry));
}

static bool double_capacity(struct promotion *job)
{
    struct entry *entries = pointer_to(mem_map(2 * job->capacity * sizeof *entries));
    if (!entries)
        return false;
    memcpy(entries, job->entries, job->count * sizeof *entries);
    unmap_entries(job);
    job->entries = entries;
    job->capacity *= 2;
    for (unsigned i = 0; i < job->capacity; i++)
        entries[i].bucket = 0;
    for (unsigned number = 1; number <= job->count; number++)
        index_entry(job, number);
    return true;
}

/* The one copy of a block, made now if need be. An object that knows its own type is believed. */
static addr_t copy_of(struct promotion *job, addr_t original, bytes_t size, const struct type *type)
{
    for (unsigned number = *bucket_of(job, original); number;) {
        if (job->entries[number - 1].original == original)
            return job->entries[number - 1].copy;
        number = job->entries[number - 1].next;
    }
    if (job->count == job->capacity && !double_capacity(job))
        return 0;
    addr_t copy = job->to->ops->alloc(job->to, size, MIN_ALIGN, job->site);
    if (!copy)
        return 0;
    memcpy(pointer_to(copy), pointer_to(original), size);
    if (as_store(job->from) && type_of(original) != &untyped)
        type = type_of(original);
    struct entry *entry = &job->entries[job->count++];
    entry->original = original;
    entry->copy = copy;
    entry->type = address_of(type && type->size <= size ? type : &untyped);
    index_entry(job, job->count);
    return copy;
}

/* Points a slot of a copy to the copy of its target. */
static bool follow(struct promotion *job, addr_t *slot, const struct type *target)
{
    struct block block = {.start = *slot};
    if (!is_shadowed(*slot) || (!job->from->ops->guards && !range_holds(mem_region(), *slot)))
        return true;
    bool is_start =
        job->from->ops->guards && job->from->ops->size_of(job->from, *slot, &block.size);
    if (!is_start) {
        if (manager_of(*slot) != job->from || !manager_locate(job->from, *slot, &block) ||
            !range_holds((struct range){block.start, block.start + block.size + 1}, *slot))
            return true;
        if (block.state != BLOCK_ALLOCATED)
            return check_access_at(*slot, 1, ACTION_READ, job->site);
    }
    addr_t copy = copy_of(job, block.start, block.size, *slot == block.start ? target : NULL);
    *slot += copy - block.start;
    return copy;
}

static bool follow_all(struct promotion *job)
{
    for (unsigned done = 0; done < job->count; done++) {
        const struct type *type = pointer_to(job->entries[done].type);
        addr_t copy = job->entries[done].copy;
        EACH_SLOT_OF (slot, type, copy)
            if (!follow(job, slot, field->target))
                return false;
    }
    return true;
}

addr_t promote(addr_t start, const struct type *type, struct manager *to, site_t site)
{
    struct promotion job = {manager_of(start), to, site, job.first_entries,
                            .capacity = FIRST_CAPACITY};
    bytes_t size;
    if (!job.from->ops->size_of(job.from, start, &size)) {
        if (check_access_at(start, 1, ACTION_READ, site))
            finding_raise(&(struct finding){FINDING_INVALID_FREE, ACTION_OTHER, site, start,
                                            .culprit = start,
                                            .detail = "promotion of what is not a block"});
        return 0;
    }
    addr_t copy = copy_of(&job, start, size, type);
    if (copy && type && !follow_all(&job))
        copy = 0;
    for (unsigned i = job.count; i--;) {
        const struct entry *entry = &job.entries[i];
        if (!copy)
            (to->ops->discard ? to->ops->discard : to->ops->free)(to, entry->copy, site);
        else if (to->ops->adopt)
            to->ops->adopt(to, entry->copy, pointer_to(entry->type));
    }
    unmap_entries(&job);
    return copy;
}
