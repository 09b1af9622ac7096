/* Objects whose pointers are known: what `refcount`, `gc` and deep promotion have in common.
 *
 *     | type and two flags | the manager's word | payload ... |
 *
 * The header is poisoned with its manager's own code. So the shadow says whether a pointer leads
 * to one of a manager's objects, and a pointer into any other memory is left alone. */
#pragma once

#include "heap/shadow/check_access.h"

/* One pointer, or an array of them. */
struct field {
    bytes_t offset, size;
    const struct type *target; /* NULL if that holds no pointers */
};

struct type {
    bytes_t size;
    unsigned field_count;
    const struct field *fields;
};

/* A variable that keeps an object alive. The list is the shadow stack. */
struct root {
    struct root *next;
    addr_t *slot;
};

enum {
    TYPED_HEADER = 8,
    FLAG_MARKED = 1,
    FLAG_MANAGERS = 2, /* each manager gives this one its own meaning */
};

#define TYPE_WORD(object) WORD((object)-8)
#define LINK(object)      WORD((object)-4)

/* The type of plain bytes. */
extern const struct type untyped;

static inline const struct type *type_of(addr_t object)
{
    return pointer_to(TYPE_WORD(object) & ~3U);
}

/* Whether `pointer` is a live object whose header is marked `code`. */
static inline bool typed_is(addr_t pointer, enum shadow_code code)
{
    return shadow_marks(pointer, code) && *shadow_of(pointer) != SHADOW_FREED;
}

/* Checks `*slot = value` for a program: the slot may be written, and the value is not stale. */
HOT bool typed_check_store(addr_t slot, addr_t value, site_t site)
{
    bool slot_is_open = slot % 4 == 0 && is_shadowed(slot) && !*shadow_of(slot);
    bool is_stale = is_shadowed(value) && *shadow_of(value) == SHADOW_FREED;
    return (slot_is_open || check_access_at(slot, sizeof slot, ACTION_WRITE, site)) &&
           (!is_stale || check_access_at(value, 1, ACTION_READ, site));
}

/* Loops with `slot` at each pointer that `type` describes in `object`, and `field` at its field. */
#define EACH_SLOT_OF(slot, type, object)                                                           \
    for (const struct field *field = (type)->fields, *last = field + (type)->field_count;          \
         field != last; field++)                                                                   \
        for (addr_t * (slot) = &WORD((object) + field->offset), *end = (slot) + field->size / 4;   \
             (slot) != end; (slot)++)

#define EACH_SLOT(slot, object) EACH_SLOT_OF (slot, type_of(object), object)

/* The marked objects, in the order they were reached, linked through their own headers.
 * Marking is thus breadth first, and needs neither a stack nor memory. */
struct marking {
    addr_t first, *tail;
    bool (*follows)(addr_t pointer);
};

/* Starts with what the roots point to, as far as `follows` accepts it. */
void mark_begin(struct marking *marking, bool (*follows)(addr_t), const struct root *roots);
void mark_reach(struct marking *marking, addr_t pointer);

/* Marks all that the objects marked so far lead to. */
void mark_finish(struct marking *marking);

/* Clears an object's mark and link. Returns the next one. */
addr_t mark_clear(addr_t object);
