/* `new` and `delete`, so that a block's sites are the program's lines. A program may replace any of
 * them, and the others then lead to its version, as C++ says. Linked only with C++. */
#include <stdarg.h>
#include <stdlib.h>

#include "hal/cortex_m/core.h"
#include "heap/shadow/variables.h"
#include "kernel/malloc/allocation.h"

int __wrap_vsnprintf(char *to, size_t size, const char *text, va_list arguments);

typedef void new_handler(void);
new_handler *get_new_handler(void) __asm__("_ZSt15get_new_handlerv");
_Noreturn void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

/* Declares an operator under its mangled name, and opens the definition of ours. */
#define OPERATOR(type, name, mangled, ...)                                                         \
    static type own_##name(__VA_ARGS__);                                                           \
    PUBLIC WEAK type name(__VA_ARGS__) __asm__(mangled) __attribute__((alias("own_" #name)));      \
    static type own_##name(__VA_ARGS__)

#define IS_REPLACED(name) (linker_value((const char *)(name)) != address_of(own_##name))

static void *allocate_or_throw(size_t size, size_t align, site_t site)
{
    void *block;
    while (!(block = allocate(size, MAX(align, MIN_ALIGN), site))) {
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

OPERATOR(void *, new_one_or_null, "_ZnwjRKSt9nothrow_t", size_t size)
{
    return IS_REPLACED(new_one) ? new_one(size) : allocate(size, MIN_ALIGN, CALLER);
}

OPERATOR(void *, new_array_or_null, "_ZnajRKSt9nothrow_t", size_t size)
{
    bool is_replaced = IS_REPLACED(new_array) || IS_REPLACED(new_one);
    return is_replaced ? new_array(size) : allocate(size, MIN_ALIGN, CALLER);
}

OPERATOR(void *, new_aligned, "_ZnwjSt11align_val_t", size_t size, size_t align)
{
    return allocate_or_throw(size, align, CALLER);
}

OPERATOR(void *, new_aligned_array, "_ZnajSt11align_val_t", size_t size, size_t align)
{
    return IS_REPLACED(new_aligned) ? new_aligned(size, align)
                                    : allocate_or_throw(size, align, CALLER);
}

OPERATOR(void, delete_one, "_ZdlPv", void *block)
{
    release(block, CALLER);
}

static void delete_at(void *block, site_t site)
{
    if (IS_REPLACED(delete_one))
        delete_one(block);
    else
        release(block, site);
}

OPERATOR(void, delete_sized, "_ZdlPvj", void *block)
{
    delete_at(block, CALLER);
}

OPERATOR(void, delete_array, "_ZdaPv", void *block)
{
    delete_at(block, CALLER);
}

OPERATOR(void, delete_sized_array, "_ZdaPvj", void *block)
{
    if (IS_REPLACED(delete_array))
        delete_array(block);
    else
        delete_at(block, CALLER);
}

/* A throw leaves frames without running their epilogues, and libstdc++ may throw unannounced. The
 * unwinder has to see its caller's registers, so these leave no frame behind. */
__attribute__((used)) static void before_throw(void)
{
    variable_forget_frames(core_stack_pointer());
}

#define THROWS(name)                                                                               \
    PUBLIC __attribute__((naked)) void __wrap_##name(void)                                         \
    {                                                                                              \
        __asm__(".syntax unified\n push {r0, lr}\n bl before_throw\n pop {r0, r1}\n mov lr, r1\n"  \
                "ldr r1, =__real_" #name "\n bx r1\n .ltorg");                                     \
    }

THROWS(_Unwind_RaiseException)
THROWS(_Unwind_Resume_or_Rethrow)

/* libstdc++ is built for Arm to be silent. These two give it a desktop's messages. */
_Noreturn void throw_out_of_range(const char *text) __asm__("_ZSt20__throw_out_of_rangePKc");
void describe_and_abort(void) __asm__("_ZN9__gnu_cxx27__verbose_terminate_handlerEv");
void set_terminate(void (*handler)(void)) __asm__("_ZSt13set_terminatePFvvE");

PUBLIC _Noreturn void __wrap__ZSt24__throw_out_of_range_fmtPKcz(const char *text, ...)
{
    char message[160];
    va_list arguments;
    va_start(arguments, text);
    (void)__wrap_vsnprintf(message, sizeof message, text, arguments);
    va_end(arguments);
    throw_out_of_range(message);
}

__attribute__((constructor(101))) static void describe_uncaught_exceptions(void)
{
    set_terminate(describe_and_abort);
}

PUBLIC void *__dso_handle;
