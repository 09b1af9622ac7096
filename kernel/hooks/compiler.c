/* What the compiler calls about globals and stack frames. */
#include "hal/irq.h"
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/variables.h"
#include "kernel/ports/runtime.h"
#include "kernel/tasks/task.h"

/* Each file's constructor calls this. All globals are guarded at the start, and to the end. */
PUBLIC void __asan_register_globals(void)
{
    (void)port_try_to_start();
}

PUBLIC void __asan_unregister_globals(void)
{
}

/* The order of C++ constructors is not checked. */
PUBLIC void __asan_before_dynamic_init(void) __attribute__((alias("__asan_unregister_globals")));
PUBLIC void __asan_after_dynamic_init(void) __attribute__((alias("__asan_unregister_globals")));

/* A call that does not return may leave every frame live, so they all keep their guards. */
PUBLIC void __asan_handle_no_return(void) __attribute__((alias("__asan_unregister_globals")));

PUBLIC const int __asan_option_detect_stack_use_after_return = 1;

/* The frame's address is the caller's stack pointer. */
#define FRAME_HOOKS(class)                                                                         \
    PUBLIC addr_t __asan_stack_malloc_##class(bytes_t size)                                        \
    {                                                                                              \
        return take_frame(size, address_of(__builtin_dwarf_cfa()), class);                         \
    }                                                                                              \
    PUBLIC void __asan_stack_free_##class(addr_t frame, bytes_t size)                              \
        __attribute__((alias("retire_frame")));

HOT addr_t take_frame(bytes_t size, addr_t stack, unsigned class)
{
    if (!port_is_checking())
        return 0;
    return fake_frames_take(class, size, stack, !irq_active() && !tasks.all);
}

/* The epilogue has said "retired" already. */
static void retire_frame(addr_t frame, bytes_t size)
{
    shadow_poison(frame, size, SHADOW_RETURNED);
}

FRAME_HOOKS(0)
FRAME_HOOKS(1)
FRAME_HOOKS(2)
FRAME_HOOKS(3)
FRAME_HOOKS(4)
FRAME_HOOKS(5)
FRAME_HOOKS(6)
FRAME_HOOKS(7)
FRAME_HOOKS(8)
FRAME_HOOKS(9)
FRAME_HOOKS(10)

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
