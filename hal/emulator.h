/* Requests to Cordon's QEMU plugin, which follows the processor and knows which bits were never
 * set. The plugin includes this too. Without it, a request does nothing and gets no answer. */
#pragma once

#include <stdint.h>

enum emulator_request {
    EMULATOR_IGNORE, /* the function that asks, and all that it calls, reads unset bytes on purpose
                      */
    EMULATOR_WATCH,  /* a program starts; the first argument is a struct emulator_layout */

    EMULATOR_TELL_AGAIN, /* of each place that uses an unset value; otherwise that is done once */

    /* These take an address and a size. */
    EMULATOR_DEFINE,    /* the host has written there */
    EMULATOR_NEW_FRAME, /* the program's running function is to keep its guarded frame there */
    EMULATOR_CHECK_OUTPUT,
    EMULATOR_CHECK_EXIT_STATUS,

    /* These answer at the address that they are given first. */
    EMULATOR_TAKE_FINDING,     /* a struct emulator_finding; the plugin raises an NMI for each */
    EMULATOR_ALLOCATION_STACK, /* a struct emulator_stack, for the payload that is given second */
    EMULATOR_FREE_STACK,
    EMULATOR_UNSET_BITS, /* a word: those of the word whose address is given second */
};

struct emulator_range {
    uint32_t start, end;
};

struct emulator_layout {
    uint32_t shadow_offset;
    uint32_t heap_is_guarded;
    uint32_t fault_handler;
    struct emulator_range program, strings, arithmetic; /* code */
};

enum {
    EMULATOR_FRAMES = 12
};

/* Return addresses in the program's code, innermost first; then zeros. */
struct emulator_stack {
    uint32_t frames[EMULATOR_FRAMES];
};

enum emulator_use {
    USE_NONE,
    USE_BRANCH,
    USE_ADDRESS,
    USE_CALL,
    USE_DEVICE,
    USE_OUTPUT,
    USE_EXIT_STATUS,
};

struct emulator_finding {
    uint32_t use;
    struct emulator_stack used, allocated; /* the second is empty unless a block is the origin */
    uint32_t declared;                     /* for a local: as a return address in its function */
    int32_t frame_offset; /* from the stack pointer at that function's entry; 0 in a register */

    /* If that function has guards round its locals: the compiler's description of them, and the
     * local's offset as that counts it. It may be of another function, so the name needs checking.
     */
    uint32_t description, described_offset;
};

#ifdef __arm__
/* The plugin knows this idle instruction. The branch makes it answer before the next one runs. */
#define EMULATOR_ASK(request, ...)                                                                 \
    register uint32_t kind __asm__("r0") = (request);                                              \
    __asm__ volatile("mov ip, ip\n b 1f\n 1:" : : "r"(kind), ##__VA_ARGS__ : "memory")

static inline __attribute__((always_inline)) void emulator_ask(enum emulator_request request,
                                                               const void *address, uint32_t more)
{
    register const void *first __asm__("r1") = address;
    register uint32_t second __asm__("r2") = more;
    EMULATOR_ASK(request, "r"(first), "r"(second));
}

static inline __attribute__((always_inline)) void emulator_ignore(void)
{
    EMULATOR_ASK(EMULATOR_IGNORE);
}
#else
#define emulator_ask(request, address, more) ((void)0)
#define emulator_ignore()                    ((void)0)
#endif
