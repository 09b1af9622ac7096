/* Cordon's public interface. A program needs none of it to be checked. */
#ifndef CORDON_H
#define CORDON_H

#include <stdbool.h>
#include <stddef.h>

#define CORDON_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Checks and reports ------------------------------------------------------------------- */

enum cordon_access {
    CORDON_READ,
    CORDON_WRITE
};

/* Checks an access that no hook will see, such as a DMA transfer. An illegal one is a finding
 * at the caller's line; if the run goes on, the answer is false. */
bool check_access(const volatile void *address, size_t size, enum cordon_access kind);

/* Before a function's definition: its own accesses are not checked. */
#define CORDON_UNCHECKED __attribute__((no_sanitize("kernel-address", "undefined"), noinline))

/* Byte counts are of whole blocks, except `payload`. */
struct cordon_stats {
    size_t limit, carved, budget, payload, largest_hole;
    size_t allocated_blocks, allocated_bytes;
    size_t quarantined_blocks, quarantined_bytes;
    size_t reusable_blocks, reusable_bytes;
};

/* These are about the default heap. */
struct cordon_stats cordon_stats(void);
void cordon_dump(void);
bool cordon_check_heap(void);

/* Reports the live bytes by site and by task, and their peak. After a mark, only blocks that are
 * newer are listed. A mark takes 1/64 of RAM from the region, and is false if that is not there. */
void cordon_top(void);
bool cordon_mark(void);

/* Reports the blocks that nothing reaches, returns how many there are, and does not stop. */
unsigned cordon_report_leaks(void);

/* More than the heap's limit is clamped. False for a negative budget, or with no quarantine. */
bool cordon_set_quarantine(long bytes);

/* Between these two, the running task's findings are not reported, and what it allocates is never a
 * leak. They nest. The second returns how many findings have been silenced so far. */
void cordon_suppress_begin(void);
unsigned cordon_suppress_end(void);

/* A pool of the program's own. Its objects then get the heap's findings, sites and leak scan. */
void cordon_pool(void *start, size_t size); /* all of it is free from now on */
void cordon_pool_take(void *object, size_t size);
void cordon_pool_give(void *object);

/* ---- Firmware with its own start-up code -------------------------------------------------- */

struct cordon_port {
    void (*fatal)(int status); /* does not return */
    void *region_start, *region_end;
    void (*put)(char byte); /* works with interrupts masked */
};

/* Once, at file scope: the three capabilities. `mem` is a region whose ends are multiples of 8.
 * `fatal` is kept from being inlined, as `cordon run` watches for its call. */
#define CORDON_PORT(fatal, region_start, region_end, put)                                          \
    extern __typeof__(fatal)(fatal) __attribute__((noipa));                                        \
    extern const struct cordon_port cordon_port;                                                   \
    const struct cordon_port cordon_port = {fatal, region_start, region_end, put}

/* Call it early in main(), once `put` works. It stops with a message if the set-up is wrong. */
void cordon_start(void);

/* Copies the text of the last finding, which survives a reset, and forgets it. Returns its length,
 * or 0 if there is none. 512 bytes hold any. */
size_t cordon_last_report(char *text, size_t size);

/* For the vector table's fault entries, or for their handlers to call, so that a fault is reported
 * too. */
void cordon_fault_handler(void);

/* For a scheduler other than FreeRTOS. Call the first before a task runs on `stack`: it refuses a
 * stack outside Cordon's RAM, clears what an earlier task left there, and has it checked for
 * overflow. The others are optional, and take any address in the task's stack. */
void cordon_task_created(void *stack, size_t size, const char *name);
void cordon_task_switched(const void *stack);
void cordon_task_deleted(const void *stack);

/* The first of those, for a task that goes by the name of its stack. */
void cordon_prepare_stack(void *stack, size_t size);

/* Define this, with any value that differs between tasks, to use scopes under a scheduler that does
 * not call cordon_task_switched(). */
const void *cordon_current_task(void);

/* Runs the monitor on the bytes that `get` has ready, and returns when that gives -1. */
void cordon_monitor_poll(int (*get)(void));

/* ---- Tasks and channels, on a board that has the `task` capability ------------------------- */

#if defined CORDON_PROGRAM && !defined CORDON_LACKS_TASK
#define CORDON_NEEDS_TASK_
#else
#define CORDON_NEEDS_TASK_ __attribute__((error("this board lacks the 'task' capability")))
#endif

/* Null options, or a zero member, mean the default: no limit, and no restart. */
struct cordon_task_options {
    const char *name;
    size_t stack, limit;
    unsigned restarts;
};

struct cordon_outcome {
    enum __attribute__((mode(SI))) {
        CORDON_RETURNED,
        CORDON_OUT_OF_MEMORY,
        CORDON_FINDING
    } reason;
    int value;
};

#ifdef __cplusplus /* where those names are otherwise known only inside the structure */
static const __typeof__(cordon_outcome::CORDON_RETURNED) CORDON_RETURNED =
                                                             cordon_outcome::CORDON_RETURNED,
                                                         CORDON_OUT_OF_MEMORY =
                                                             cordon_outcome::CORDON_OUT_OF_MEMORY,
                                                         CORDON_FINDING =
                                                             cordon_outcome::CORDON_FINDING;
#endif

/* NULL if there is no room. A task owns what it allocates. A malloc() beyond its limit ends it, and
 * frees all that. What it owns when it returns passes to the one that joins it, once. */
CORDON_NEEDS_TASK_ struct cordon_task *cordon_spawn(int (*body)(void *), void *argument,
                                                    const struct cordon_task_options *options);
CORDON_NEEDS_TASK_ struct cordon_outcome cordon_join(struct cordon_task *task);

CORDON_NEEDS_TASK_ void cordon_yield(void);
CORDON_NEEDS_TASK_ void cordon_sleep(unsigned milliseconds);
CORDON_NEEDS_TASK_ void cordon_time_slice(unsigned microseconds); /* from 2 to 50,000 */

/* It holds so many blocks, and at least one. NULL if there is no room. */
CORDON_NEEDS_TASK_ struct cordon_channel *cordon_channel(size_t capacity);

/* Waits for room, hands the block over, and sets `pointer` to NULL. False, with the block kept, if
 * the channel is closed (errno is EPIPE) or the time is up (ETIMEDOUT). */
#define CORDON_FOREVER                (~0U)
#define CORDON_SEND(channel, pointer) CORDON_SEND_WITHIN(channel, pointer, CORDON_FOREVER)
#define CORDON_SEND_WITHIN(channel, pointer, milliseconds)                                         \
    /* The `sizeof` has the compiler check that it is a pointer that may be set. */                \
    cordon_send(channel, (void *)(&(pointer) + 0 * sizeof((pointer) = NULL)), milliseconds)
CORDON_NEEDS_TASK_ bool cordon_send(struct cordon_channel *channel, void *slot,
                                    unsigned milliseconds);

/* The oldest block. NULL once it is closed and empty (EPIPE), or the time is up (ETIMEDOUT). */
CORDON_NEEDS_TASK_ void *cordon_receive(struct cordon_channel *channel);
CORDON_NEEDS_TASK_ void *cordon_receive_within(struct cordon_channel *channel,
                                               unsigned milliseconds);

CORDON_NEEDS_TASK_ void cordon_close(struct cordon_channel *channel);
/* Also frees the blocks that are still in it. */
CORDON_NEEDS_TASK_ void cordon_channel_free(struct cordon_channel *channel);

/* ---- Ownership, for `cordon analyze` ------------------------------------------------------- */

/* In a pointer's declaration: it is freed when its block is left, other than by longjmp(). */
#define CORDON_AUTO __attribute__((cleanup(cordon_free_slot)))

#ifdef __cplusplus
#define CORDON_BLANKS_(text) 0
#else
#define CORDON_BLANKS_(text) __builtin_strspn(text, " \t")
#endif

/* A statement: what the analyser says of this line and the next is known, and is no bug. */
#define CORDON_ASSUME(reason)                                                                      \
    do {                                                                                           \
        CORDON_MARK_ASSUMED_                                                                       \
        struct __attribute__((unused)) cordon_assumption {                                         \
            unsigned CORDON_ASSUME_needs_a_reason                                                  \
                : CORDON_BLANKS_("" reason) < sizeof(reason) - 1;                                  \
        };                                                                                         \
    } while (0)

/* After a function's declaration: it takes over the block in that parameter, counted from 1. */
#define CORDON_TAKES(function, parameter)                                                          \
    CORDON_MARK_TAKEN_                                                                             \
    extern char CORDON_TAKES_names_only_one_parameter_of_##function[parameter];                    \
    void *cordon_given_to_##function(void) /* NOLINT(bugprone-macro-parentheses) */                \
        CORDON_UNDONE_BY_(function, parameter)

#ifdef CORDON_ANALYSIS
#define CORDON_MARK_ASSUMED_                   _Pragma("message \"CORDON_ASSUME\"")
#define CORDON_MARK_TAKEN_                     _Pragma("message \"CORDON_TAKES\"")
#define CORDON_MARK_SCOPE_                     _Pragma("message \"CORDON_ARENA_SCOPE\"")
#define CORDON_UNDONE_BY_(function, parameter) __attribute__((malloc(function, parameter)))
/* To its sender, a block that has been sent is as good as freed. */
#undef CORDON_SEND_WITHIN
#define CORDON_SEND_WITHIN(channel, pointer, milliseconds)                                         \
    __extension__({                                                                                \
        __typeof__(pointer) *cordon_slot = &(pointer);                                             \
        cordon_sent_away((channel, milliseconds, (void *)*cordon_slot));                           \
        *cordon_slot = NULL;                                                                       \
        true;                                                                                      \
    })
static __inline__ void cordon_sent_away(void *block)
{
    __builtin_free(block);
}
#ifdef free
/* The analyser sees a use of a block that a function has taken, but not a free. So a second pass
 * gives free() another name and this body. */
void free(void *block)
{
    if (block)
        *(char *)block = 0;
    __builtin_free(block);
}
#endif
#else
#define CORDON_MARK_ASSUMED_
#define CORDON_MARK_TAKEN_
#define CORDON_MARK_SCOPE_
#define CORDON_UNDONE_BY_(function, parameter)
#endif

static __inline__ __attribute__((always_inline)) void cordon_free_slot(const void *slot)
{
#if defined CORDON_ANALYSIS && defined free
    free(*(void *const *)slot);
#else
    __builtin_free(*(void *const *)slot);
#endif
}

/* ---- Managers -----------------------------------------------------------------------------
 * Any pointer into a manager's memory names that manager, and NULL names the default heap. */

/* A new arena, or NULL if there is no room. `limit` caps the bytes asked for; 0 is no limit. */
void *cordon_arena(size_t limit);
void *cordon_arena_over(void *buffer, size_t size);

void *cordon_alloc(const void *memory, size_t size);
size_t cordon_used(const void *memory);

/* Both end all of an arena's objects. After a reset, the arena can be used again. */
void cordon_reset(const void *memory);
void cordon_release(const void *memory);

/* A released arena's buffer stays guarded. This makes it plain memory again. */
void cordon_reclaim(void *buffer, size_t size);

struct cordon_scope {
    struct cordon_scope *next;
    void *subject;
    const void *task;
    unsigned serial;
    const struct cordon_scope_kind *kind;
};

#define CORDON_JOIN_(a, b) a##b
#define CORDON_JOIN(a, b)  CORDON_JOIN_(a, b)
#define CORDON_SCOPE_(name, enter, ...)                                                            \
    struct cordon_scope name __attribute__((cleanup(cordon_scope_leave)));                         \
    enter(&name, __VA_ARGS__)

/* From here to the end of the enclosing block, malloc() uses a new arena. */
#define CORDON_ARENA_SCOPE(limit)                                                                  \
    CORDON_MARK_SCOPE_                                                                             \
    CORDON_SCOPE_(CORDON_JOIN(cordon_scope_, __COUNTER__), cordon_scope_enter, NULL, limit)
#define CORDON_ARENA_SCOPE_OVER(buffer, size)                                                      \
    CORDON_MARK_SCOPE_                                                                             \
    CORDON_SCOPE_(CORDON_JOIN(cordon_scope_, __COUNTER__), cordon_scope_enter, buffer, size)

void cordon_scope_enter(struct cordon_scope *scope, void *buffer, size_t size);
void cordon_scope_leave(struct cordon_scope *scope);

/* ---- Types and promotion ------------------------------------------------------------------ */

struct cordon_field {
    size_t offset, size;
    const struct cordon_type *target;
};

struct cordon_type {
    size_t size, field_count;
    const struct cordon_field *fields;
};

/* Describes the pointers of `struct tag`:
 *
 *     CORDON_TYPE(node, CORDON_FIELD(node, next, node), CORDON_BYTES(node, name));
 *
 * A FIELD points to a described struct, and BYTES to data without pointers. Either may be an array
 * of pointers. A struct that is described later needs CORDON_DECLARE_TYPE first. */
#define CORDON_DECLARE_TYPE(tag) static const struct cordon_type cordon_type_##tag
#define CORDON_TYPE(tag, ...)                                                                      \
    CORDON_DECLARE_TYPE(tag);                                                                      \
    static const struct cordon_field cordon_fields_##tag[] = {{0, 0, NULL}, __VA_ARGS__};          \
    CORDON_DECLARE_TYPE(tag)                                                                       \
    __attribute__((unused)) = {sizeof(struct tag),                                                 \
                               sizeof cordon_fields_##tag / sizeof(struct cordon_field) - 1,       \
                               cordon_fields_##tag + 1}
#define CORDON_FIELD(tag, member, target_tag) CORDON_FIELD_(tag, member, &cordon_type_##target_tag)
#define CORDON_BYTES(tag, member)             CORDON_FIELD_(tag, member, NULL)
#define CORDON_FIELD_(tag, member, target)                                                         \
    {                                                                                              \
        offsetof(struct tag, member), sizeof(((struct tag *)0)->member), target                    \
    }

/* Copies one object into the manager of `memory`, and leaves the original alone. NULL if there is
 * no room. A copy of an ordinary block is plain bytes: `refcount` and `gc` follow no pointer in it.
 */
void *cordon_promote(const void *object, const void *memory);

/* Also copies all that it reaches in its own manager. If there is no room, nothing is left. */
#define CORDON_PROMOTE_DEEP(tag, object, memory)                                                   \
    ((struct tag *)cordon_promote_deep(object, &cordon_type_##tag, memory))
void *cordon_promote_deep(const void *object, const struct cordon_type *type, const void *memory);

/* ---- Reference counts and the collector ---------------------------------------------------
 * Both are for one task at a time. New objects are zeroed, and NULL if there is no room. */

/* Makes a pointer variable a root until the end of the block, or for good. It must be NULL, or
 * point to a collected object. Leaving the block releases a counted object. Each use of either
 * macro serves one variable, which cannot be an array. */
#define CORDON_SLOT_(variable) ((void)sizeof((variable) = NULL), &(variable))
#define CORDON_ROOT(variable)                                                                      \
    CORDON_SCOPE_(CORDON_JOIN(cordon_root_, __COUNTER__), cordon_root_enter, CORDON_SLOT_(variable))
#define CORDON_GLOBAL_ROOT(variable)                                                               \
    do {                                                                                           \
        static struct cordon_scope cordon_root;                                                    \
        cordon_global_root_enter(&cordon_root, CORDON_SLOT_(variable));                            \
    } while (0)
void cordon_root_enter(struct cordon_scope *scope, void *variable);
void cordon_global_root_enter(struct cordon_scope *scope, void *variable);

/* A new object has a count of 0: assign it to a slot. */
#define CORDON_RC_NEW(tag) ((struct tag *)cordon_rc_new(&cordon_type_##tag))
/* `slot = value`, with the counts kept. False, with nothing changed, if a count would overflow. */
#define CORDON_RC_SET(slot, value) cordon_rc_set(&(slot), 1 ? (value) : (slot))
void *cordon_rc_new(const struct cordon_type *type);
bool cordon_rc_set(void *slot, const void *value);
unsigned cordon_rc_count(const void *object);
void *cordon_rc_region(void);

/* Recounts every root and field. A wrong count or a leaked cycle is a finding, and gives false. */
bool cordon_rc_validate(void);
/* Frees leaked cycles, by mark and sweep. */
void cordon_rc_sweep(void);

/* May collect, and so move young objects: only roots and fields are updated. */
#define CORDON_GC_NEW(tag) ((struct tag *)cordon_gc_new(&cordon_type_##tag))
/* `object->member = value`, through the write barrier. The value is worked out first. */
#define CORDON_GC_SET(object, member, value)                                                       \
    do {                                                                                           \
        const void *cordon_value = 1 ? (value) : (object)->member;                                 \
        __typeof__(object) cordon_object = (object);                                               \
        cordon_gc_set(cordon_object, &cordon_object->member, cordon_value);                        \
    } while (0)
void *cordon_gc_new(const struct cordon_type *type);
void cordon_gc_set(void *object, void *slot, const void *value);
void *cordon_gc_region(void);

/* Before the first object: the young spaces are the two halves of `buffer`. False if too small. */
bool cordon_gc_use_spaces(void *buffer, size_t size);
/* The object is old from now on, and never moves. */
void cordon_gc_pin(const void *object);
/* False, with nothing moved, if the survivors would not fit. */
bool cordon_gc_collect_young(void);
void cordon_gc_collect(void);
/* Collects, makes the survivors old, slides them together, and gives the room back. Only roots and
 * fields are updated. Pinned objects stay. */
void cordon_gc_compact(void);
/* A dangling pointer, or a write that skipped the barrier, is a finding, and gives false. */
bool cordon_gc_validate(void);

#ifdef __cplusplus
}
#endif
#endif
