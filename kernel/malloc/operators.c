/* C++'s `new` and `delete`, so that a block's sites are the program's lines, and so that a block
 * goes back to the family that it came from. A program may replace any of them, and the others
 * then lead to its version, as C++ says. */
#include <stdlib.h>
#include <string.h>

#include "hal/cortex_m/thumb.h"
#include "heap/finding.h"
#include "heap/guarded/validate.h"
#include "kernel/malloc/allocation.h"
#include "kernel/malloc/observers.h"
#include "kernel/tasks/task.h"

typedef void new_handler(void);
new_handler *get_new_handler(void) __asm__("_ZSt15get_new_handlerv");
_Noreturn void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

/* Declares an operator under its mangled name, and opens the definition of ours. */
#define OPERATOR(type, name, mangled, ...)                                                         \
    static type own_##name(__VA_ARGS__);                                                           \
    PUBLIC WEAK type name(__VA_ARGS__) __asm__(mangled) __attribute__((alias("own_" #name)));      \
    static type own_##name(__VA_ARGS__)
#define IS_REPLACED(name) (linker_value((const char *)(name)) != address_of(own_##name))

static void watch_releases(void);

static void *allocate_or_null(size_t size, size_t align, site_t site)
{
    void *block = allocate(size, MAX(align, MIN_ALIGN), site);
    watch_releases();
    return block;
}

static void *allocate_or_throw(size_t size, size_t align, site_t site)
{
    void *block;
    while (!(block = allocate_or_null(size, align, site))) {
        new_handler *handler = get_new_handler();
        if (!handler)
            throw_bad_alloc();
        handler();
    }
    return block;
}

OPERATOR(void *, new_one, "_Znwj", size_t size)
{
    return allocate_or_throw(size, MIN_ALIGN, CALLER);
}

OPERATOR(void *, new_array, "_Znaj", size_t size)
{
    return IS_REPLACED(new_one) ? new_one(size) : allocate_or_throw(size, MIN_ALIGN, CALLER);
}

OPERATOR(void *, new_one_or_null, "_Znwj" NOTHROW, size_t size)
{
    return IS_REPLACED(new_one) ? new_one(size) : allocate_or_null(size, MIN_ALIGN, CALLER);
}

OPERATOR(void *, new_array_or_null, "_Znaj" NOTHROW, size_t size)
{
    bool is_replaced = IS_REPLACED(new_array) || IS_REPLACED(new_one);
    return is_replaced ? new_array(size) : allocate_or_null(size, MIN_ALIGN, CALLER);
}

OPERATOR(void *, new_aligned, "_Znwj" ALIGNED, size_t size, size_t align)
{
    return allocate_or_throw(size, align, CALLER);
}

OPERATOR(void *, new_aligned_array, "_Znaj" ALIGNED, size_t size, size_t align)
{
    return IS_REPLACED(new_aligned) ? new_aligned(size, align)
                                    : allocate_or_throw(size, align, CALLER);
}

OPERATOR(void, delete_one, "_ZdlPv", void *block)
{
    watch_releases();
    release(block, CALLER);
}

OPERATOR(void, delete_aligned, "_ZdlPv" ALIGNED, void *block, size_t align)
{
    (void)align;
    release(block, CALLER);
}

static void check_size(const void *block, size_t size, site_t site);

static void delete_at(void *block, site_t site)
{
    watch_releases();
    if (IS_REPLACED(delete_one))
        delete_one(block);
    else
        release(block, site);
}

static void delete_aligned_at(void *block, size_t align, site_t site)
{
    if (IS_REPLACED(delete_aligned))
        delete_aligned(block, align);
    else
        release(block, site);
}

OPERATOR(void, delete_sized, "_ZdlPvj", void *block, size_t size)
{
    check_size(block, size, CALLER);
    delete_at(block, CALLER);
}

OPERATOR(void, delete_sized_aligned, "_ZdlPvj" ALIGNED, void *block, size_t size, size_t align)
{
    check_size(block, size, CALLER);
    delete_aligned_at(block, align, CALLER);
}

OPERATOR(void, delete_array, "_ZdaPv", void *block)
{
    delete_at(block, CALLER);
}

OPERATOR(void, delete_aligned_array, "_ZdaPv" ALIGNED, void *block, size_t align)
{
    delete_aligned_at(block, align, CALLER);
}

OPERATOR(void, delete_sized_array, "_ZdaPvj", void *block)
{
    if (IS_REPLACED(delete_array))
        delete_array(block);
    else
        delete_at(block, CALLER);
}

/* ---- A block has no room to say its family. Its site does: that follows a call of one. */

enum family {
    FAMILY_UNKNOWN,
    FAMILY_MALLOC,
    FAMILY_NEW,
    FAMILY_NEW_ARRAY,
};

static enum family family_called_at(site_t site)
{
    static const struct {
        const void *function;
        enum family family;
    } members[] = {
        {own_new_one, FAMILY_NEW},
        {own_delete_sized, FAMILY_NEW},
        {own_delete_one, FAMILY_NEW},
        {malloc, FAMILY_MALLOC},
        {free, FAMILY_MALLOC},
        {own_new_array, FAMILY_NEW_ARRAY},
        {own_delete_array, FAMILY_NEW_ARRAY},
        {own_delete_sized_array, FAMILY_NEW_ARRAY},
        {calloc, FAMILY_MALLOC},
        {realloc, FAMILY_MALLOC},
        {strdup, FAMILY_MALLOC},
        {strndup, FAMILY_MALLOC},
        {aligned_alloc, FAMILY_MALLOC},
        {own_new_one_or_null, FAMILY_NEW},
        {own_new_aligned, FAMILY_NEW},
        {own_delete_aligned, FAMILY_NEW},
        {own_delete_sized_aligned, FAMILY_NEW},
        {own_new_array_or_null, FAMILY_NEW_ARRAY},
        {own_new_aligned_array, FAMILY_NEW_ARRAY},
        {own_delete_aligned_array, FAMILY_NEW_ARRAY},
    };
    addr_t callee = thumb_callee(site_return_address(site)) | 1;
    for (size_t i = 0; i < COUNT(members); i++)
        if (address_of(members[i].function) == callee)
            return members[i].family;
    return FAMILY_UNKNOWN;
}

/* Of the block in use at `start`. A program's own operators mix the families as they please. */
static enum family family_of(addr_t start)
{
    const struct guarded *heap = as_guarded(default_manager);
    if (!heap || !is_allocated(heap, start) || IS_REPLACED(new_one) || IS_REPLACED(delete_one) ||
        IS_REPLACED(new_array) || IS_REPLACED(delete_array) || IS_REPLACED(new_aligned) ||
        IS_REPLACED(delete_aligned) || IS_REPLACED(delete_sized))
        return FAMILY_UNKNOWN;
    return family_called_at(header_of(start)->allocated);
}

/* `text` may print the address and then the size. */
static void raise_mismatch(const char *text, addr_t address, bytes_t size, site_t site)
{
    finding_raise(&(struct finding){FINDING_MISMATCH, ACTION_FREE, site, address, size,
                                    .culprit = address, .detail = text});
}

static void check_size(const void *block, size_t size, site_t site)
{
    addr_t start = address_of(block);
    const struct guarded *heap = block ? as_guarded(default_manager) : NULL;
    if (heap && is_allocated(heap, start) && payload_size(heap, start) != size &&
        family_of(start) == FAMILY_NEW)
        raise_mismatch("delete of 0x%08x as a type of %u bytes", start, size, site);
}

static void check_family(struct heap_call *call)
{
#define FROM(release)                                                                              \
    {                                                                                              \
        NULL, release " of 0x%08x, which came from malloc",                                        \
            release " of 0x%08x, which came from new", release " of 0x%08x, which came from new[]" \
    }
    static const char *const texts[][4] = {{NULL}, FROM("free"), FROM("delete"), FROM("delete[]")};
    const struct task *task = tasks.scheduler ? tasks.announced : NULL;
    if (!call->old || (task && task->is_ending)) /* then the site is where it was ended */
        return;
    enum family came = family_of(call->old), goes = family_called_at(call->site);
    /* An array of objects that have destructors starts with their count. */
    if (!came && goes != FAMILY_NEW_ARRAY && family_of(call->old - GRANULE) == FAMILY_NEW_ARRAY)
        came = FAMILY_NEW_ARRAY;
    if (came && goes && came != goes)
        raise_mismatch(texts[goes][came], call->old, 0, call->site);
}

/* The list of observers is emptied when the heap starts afresh. */
static void watch_releases(void)
{
    static struct observer observer = {check_family};
    if (unlikely(observers != &observer))
        observers_add(&observer);
}
