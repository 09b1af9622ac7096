/* What the compiler calls about globals, stack frames, array indexes and divisions. */
#include "hal/cortex_m/core.h"
#include "heap/shadow/variables.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"

PUBLIC void __asan_register_globals(const struct global *globals, size_t count)
{
    if (!port_try_to_start())
        return;
    for (size_t i = 0; i < count; i++)
        variable_guard_global(&globals[i]);
}

PUBLIC void __asan_unregister_globals(const struct global *globals, size_t count)
{
    (void)globals, (void)count; /* they stay guarded to the end */
}

/* Around the constructors of a C++ file. Their order is not checked. */
PUBLIC void __asan_after_dynamic_init(void)
{
}

PUBLIC void __asan_before_dynamic_init(void) __attribute__((alias("__asan_after_dynamic_init")));

PUBLIC void __asan_alloca_poison(addr_t start, bytes_t size)
{
    if ((int)size < 0)
        finding_raise(&(struct finding){FINDING_STACK_OVERFLOW, ACTION_OTHER, CALLER,
                                        .detail = "an array of negative length"});
    variable_guard_alloca(start, size);
}

PUBLIC void __asan_allocas_unpoison(addr_t top, addr_t bottom)
{
    if (top <= bottom && is_shadowed(top))
        shadow_poison(top, round_down(bottom - top, GRANULE), SHADOW_OPEN);
}

/* For large variables, when they leave their scope and when they enter it. */
PUBLIC void __asan_poison_stack_memory(addr_t start, bytes_t size)
{
    if (is_shadowed(start))
        shadow_poison(start, size, SHADOW_OUT_OF_SCOPE);
}

PUBLIC void __asan_unpoison_stack_memory(addr_t start, bytes_t size)
{
    if (is_shadowed(start))
        shadow_open(start, size);
}

PUBLIC void __asan_handle_no_return(void)
{
    if (port_is_checking())
        variable_forget_frames(core_stack_pointer());
}

struct type_description {
    uint16_t kind, info; /* an integer's `info` is twice the logarithm of its bits, and its sign */
    char name[];
};

struct indexing {
    const char *file;
    unsigned line, column;
    const struct type_description *array, *index;
};

static void raise_bad_index(const struct indexing *indexing, addr_t index, site_t site)
{
    unsigned bits = 1U << (indexing->index->info >> 1);
    if (bits > 32) /* passed by address */
        index = WORD(index);
    else if (indexing->index->info & 1)
        index = (addr_t)((int)(index << (32 - bits)) >> (32 - bits));
    finding_raise(&(struct finding){FINDING_BAD_INDEX, ACTION_OTHER, site, index,
                                    .detail = indexing->array->name});
}

PUBLIC void __ubsan_handle_out_of_bounds(const struct indexing *indexing, addr_t index)
{
    raise_bad_index(indexing, index, CALLER);
}

static void raise_division(site_t site)
{
    finding_raise(
        &(struct finding){FINDING_CPU_FAULT, ACTION_OTHER, site, .detail = "division by zero"});
}

/* The core's own trap would do, but the optimiser may give its instruction another line. */
PUBLIC void __ubsan_handle_divrem_overflow(const void *division, addr_t dividend, addr_t divisor)
{
    (void)division, (void)dividend, (void)divisor;
    raise_division(CALLER);
}

/* With -fno-sanitize-recover, the compiler does not expect to be returned to. */
PUBLIC _Noreturn void __ubsan_handle_out_of_bounds_abort(const struct indexing *indexing,
                                                         addr_t index)
{
    raise_bad_index(indexing, index, CALLER);
    verdict_end(STATUS_FINDING);
}

PUBLIC void __ubsan_handle_divrem_overflow_abort(const void *division, addr_t dividend,
                                                 addr_t divisor)
    __attribute__((alias("__ubsan_handle_divrem_overflow")));

/* libgcc calls these for unchecked code, where a division has no instruction that would trap. */
PUBLIC int __aeabi_idiv0(int result)
{
    raise_division(CALLER);
    return result;
}
PUBLIC int __aeabi_ldiv0(int result) __attribute__((alias("__aeabi_idiv0")));
