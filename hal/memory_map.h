/* The memory map: where the linker put things, and what kind of memory an address is.
 * linker/layout.ld defines these for a board, and
 * linker/cordon.ld for firmware with a script of its own. */
#pragma once

#include "hal/machine.h"

#define LINKER_RANGE(name)                                                                         \
    extern char cordon_##name##_start[], cordon_##name##_end[];                                    \
    static inline struct range layout_##name(void)                                                 \
    {                                                                                              \
        return (struct range){address_of(cordon_##name##_start), address_of(cordon_##name##_end)}; \
    }

LINKER_RANGE(ram)          /* all that the shadow covers */
LINKER_RANGE(reserved)     /* the shadow and, on a board, Cordon's variables */
LINKER_RANGE(globals)      /* the variables of the program and of libc */
LINKER_RANGE(stack)        /* the main stack */
LINKER_RANGE(code)         /* every function and constant */
LINKER_RANGE(runtime)      /* the functions of Cordon and of the C library */
LINKER_RANGE(unwind)       /* the index of unwinding tables */
LINKER_RANGE(mailbox)      /* where an emulator may put input; empty in firmware */
LINKER_RANGE(image_id)     /* the linker's hash of the image */
LINKER_RANGE(descriptions) /* the compiler's, of every global and constant that it has padded */
LINKER_RANGE(variables)    /* a table of ranges: every section of variables, in any bank */
LINKER_RANGE(null)         /* an access here goes through a null pointer */

enum {
    NULL_PAGE = 256, /* no code lies below this address */
    NULL_ZONE = 4096 /* the null range ends here at the latest */
};

/* Only these addresses have a shadow. Any other is a constant, a device or unchecked RAM. */
static inline bool is_shadowed(addr_t address)
{
    return range_holds(layout_ram(), address);
}

/* Whether a stack could be read there. A main stack outside RAM is unchecked, but can be. */
static inline bool could_be_stack(addr_t address)
{
    return is_shadowed(address) || range_holds(layout_stack(), address);
}

static inline bool is_code(addr_t address)
{
    return range_holds(layout_code(), address);
}

static inline bool is_runtime_code(addr_t address)
{
    return range_holds(layout_runtime(), address);
}

/* On a board only. */
LINKER_RANGE(region) /* what `mem` hands out */
LINKER_RANGE(flash)
LINKER_RANGE(first_gap) /* just below the program's first global */
LINKER_RANGE(closed)    /* to be made inaccessible; may be empty */

/* Gives the program's variables their initial values. On a board only. */
void layout_load_globals(void);
