/* What the compiler calls about array indexes, divisions and alignment. */
#include "kernel/report/verdict.h"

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

struct access {
    const char *file;
    unsigned line, column;
    const struct type_description *type;
    uint8_t alignment_bits;
};

/* With -fsanitize=alignment. A null pointer, which -fsanitize=null would bring here, is aligned. */
PUBLIC void __ubsan_handle_type_mismatch_v1(const struct access *access, addr_t address)
{
    bytes_t alignment = 1U << access->alignment_bits;
    if (address % alignment)
        finding_raise(&(struct finding){FINDING_MISALIGNED, ACTION_OTHER, CALLER, address,
                                        alignment, .culprit = address,
                                        .detail = access->type->name});
}

PUBLIC void __ubsan_handle_type_mismatch_v1_abort(const struct access *access, addr_t address)
    __attribute__((alias("__ubsan_handle_type_mismatch_v1")));
