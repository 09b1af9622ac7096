#include "monitor/host/plugin/calls.h"

#include <stdlib.h>

enum {
    MOST_CALLS = 1 << 22, /* beyond these, a new stack is taken for its caller's */
    BUCKETS = 1 << 18,
    IGNORING_SITE = 2, /* no return address is even */
};

static struct call {
    uint32_t caller, site;
    uint32_t same_as; /* itself, unless it is recursive */
    uint32_t next_in_bucket;
    uint32_t claimed_in;
    bool ignores;
} * calls;
static uint32_t *buckets, count;

void calls_reset(void)
{
    free(calls);
    free(buckets);
    calls = calloc(MOST_CALLS, sizeof *calls);
    buckets = calloc(BUCKETS, sizeof *buckets);
    count = 1;
    if (!calls || !buckets)
        abort();
    (void)calls_ignoring(NO_CALL); /* so that there is one when the table is full */
}

static uint32_t find_recursion(uint32_t caller, uint32_t site)
{
    for (uint32_t call = caller; call && calls[call].site != IGNORING_SITE;
         call = calls[call].caller)
        if (calls[call].site == site)
            return call;
    return NO_CALL;
}

uint32_t calls_enter(uint32_t caller, uint32_t site)
{
    uint32_t *bucket =
        &buckets[(caller * 0x9E3779B1U + site * 0x85EBCA6BU) / (ALL_BITS / BUCKETS + 1)];
    for (uint32_t call = *bucket; call; call = calls[call].next_in_bucket)
        if (calls[call].caller == caller && calls[call].site == site)
            return calls[call].same_as;
    if (count == MOST_CALLS)
        return site == IGNORING_SITE ? calls_enter(NO_CALL, site) : caller;
    uint32_t earlier = find_recursion(caller, site);
    bool ignores = calls[caller].ignores || site == IGNORING_SITE;
    calls[count] = (struct call){caller, site, earlier ? earlier : count, *bucket, 0, ignores};
    *bucket = count;
    return calls[count++].same_as;
}

uint32_t calls_ignoring(uint32_t call)
{
    return calls[call].ignores ? call : calls_enter(call, IGNORING_SITE);
}

bool calls_ignores(uint32_t call)
{
    return calls[call].ignores;
}

struct emulator_stack calls_frames(uint32_t call, struct emulator_range program)
{
    struct emulator_stack stack = {0};
    for (unsigned depth = 0; call && depth < EMULATOR_FRAMES; call = calls[call].caller)
        if (is_within(program, calls[call].site) && calls[call].site != IGNORING_SITE)
            stack.frames[depth++] = calls[call].site;
    return stack;
}

bool calls_claim(uint32_t call, uint32_t run)
{
    bool is_first = calls[call].claimed_in != run;
    calls[call].claimed_in = run;
    return is_first;
}
