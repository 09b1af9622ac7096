/* Host tests of the target's own source, over 4 MiB of RAM mapped where a board has it. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hal/mem.h"
#include "heap/guarded/guarded.h"
#include "heap/shadow/check_access.h"
#include "heap/span.h"

void register_test(const char *name, void (*run)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

#define EXPECT(condition)                                                                          \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition), exit(1)))

/* The findings raised so far. A test fails if it ends without having taken them. */
extern unsigned finding_count;
struct finding take_finding(void);
#define EXPECT_FINDING(wanted) EXPECT(take_finding().kind == (wanted))

/* Called as a handler would be: whenever interrupts are let in, and at random between any two
 * branches of the heap's code while they are not masked. */
extern void (*interrupt_handler)(void);
/* How often they have been masked: a measure of work that does not depend on this machine. */
extern unsigned long lock_count;

/* Empties RAM and `mem`. */
void machine_reset(void);

/* Zeroed room among the globals, for state that has to lie in the target's RAM. */
void *in_ram(size_t size);

/* A guarded heap at the bottom of the region, made the default one. */
struct manager *new_guarded(bytes_t limit);

/* Seeded, so that every run is the same. */
void seed(unsigned value);
unsigned below(unsigned bound);

#define HERE      site_in_code(0x1001)
#define THERE     site_in_code(0x2001)
#define ELSEWHERE site_in_code(0x3001)

static inline bool same(site_t a, site_t b)
{
    return site_key(a) == site_key(b);
}

static inline addr_t get(struct manager *heap, bytes_t size)
{
    return heap->ops->alloc(heap, size, MIN_ALIGN, HERE);
}

static inline void put(struct manager *heap, addr_t start)
{
    heap->ops->free(heap, start, THERE);
}

static inline struct totals totals_of(struct manager *heap)
{
    struct totals totals;
    manager_totals(heap, &totals);
    return totals;
}

static inline bool is_usable(addr_t address, bytes_t size)
{
    return access_is_legal(&(struct finding){.address = address, .size = size});
}
