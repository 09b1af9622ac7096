/* The labs about the guarded heap. Their workshop is the monitor itself, on a small heap. */
#include "heap/guarded/guarded.h"
#include "monitor/commands/commands.h"
#include "monitor/commands/dump.h"
#include "monitor/labs/lab.h"

struct state {
    struct guarded heap;
    _Alignas(8) char memory[sizeof(struct span) + 1024];
};

static void start(void *opaque, struct bench *bench)
{
    struct state *state = opaque;
    struct range space = lab_space_for(bench, &state->heap.manager, RANGE_OF(state->memory));
    guarded_init(&state->heap, space, true);
}

static void obey(void *state, struct call *call)
{
    (void)state;
    command_obey(call);
}

static void show(void *state)
{
    dump(&((struct state *)state)->heap.manager);
}

static const struct workshop workshop = {sizeof(struct state), start, obey, show,
                                         .commands =
                                             "the monitor's own commands, on a heap of 1024 bytes"};

const struct lab use_after_free_lab = {
    "use-after-free", "How is a stale pointer caught, and when does it escape?", &workshop,
    "# A block in use can be written and read.\n"
    "a = malloc 24\nwrite a 42\nread a\n\n"
    "# The bug. `free` leaves the bytes alone, but the block waits in quarantine.\n"
    "free a\nread a\n\n"
    "# The fix: use the block first, then free it and forget the pointer.\n"
    "b = malloc 24\nwrite b 42\nread b\nfree b\nb = NULL\n\n"
    "# Without a quarantine, the next malloc hands the same address out again.\n"
    "restart\nconfig quarantine 0\na = malloc 24\nfree a\nc = malloc 24\n\n"
    "# The stale pointer now passes for the new owner's, and damages its data unseen.\n"
    "write c 1\nwrite a 99\nread c\n\n"};

const struct lab double_free_lab = {
    "double-free", "What goes wrong when two pointers both own a block?", &workshop,
    "# Two names for one block.\n"
    "a = malloc 24\nb = a\n\n"
    "# The bug: each owner frees it.\n"
    "free a\nfree b\n\n"
    "# The fix: one owner frees, and every copy becomes NULL, which is safe to free.\n"
    "a = malloc 24\nb = a\nfree a\nb = NULL\nfree b\n\n"
    "# Once the address has been reused, the second free takes a stranger's block.\n"
    "restart\nconfig quarantine 0\na = malloc 24\nfree a\nc = malloc 24\nfree a\n\n"
    "# The report comes later, and points at the victim.\n"
    "read c\n\n"};

const struct lab overflow_lab = {
    "overflow", "How exact are a block's bounds?", &workshop,
    "# A block of 13 bytes runs from offset 0 to 12.\n"
    "a = malloc 13\nb = malloc 13\nwrite a+12 1\n\n"
    "# The bug: one byte too far, one too early, or a word that straddles the end.\n"
    "write a+13 1\nread b-1\nread a+10 4\n\n"
    "# The fix: ask for what is needed.\n"
    "a = realloc a 14\nwrite a+13 1\n\n"
    "# A write that no check sees is found later, from the guard bytes that it changed.\n"
    "poke b+13 0\nfree b\n\n"
    "# A jump clean over the guard bytes lands in another block, and escapes.\n"
    "restart\na = malloc 16\nb = malloc 16\nwrite a+32 7\nread b\n\n"};

const struct lab churn_lab = {
    "churn", "Why can a correct loop allocate for ever?", &workshop,
    "# Freed blocks are not reused at once: the quarantine fills.\n"
    "churn 3 24\n\n"
    "# Over its budget, it evicts the oldest block, which becomes reusable.\n"
    "churn 4 24\n\n"
    "# From now on every malloc finds an evicted block, and the bump pointer stops.\n"
    "churn 1000 24\n\n"
    "# With a budget of 0, one block serves every round. Nothing is left to catch a bug.\n"
    "restart\nconfig quarantine 0\nchurn 1000 24\n\n"};

const struct lab leak_lab = {
    "leak", "What does a forgotten free look like?", &workshop,
    "# The loop forgets to free. Each new block overwrites the only pointer to the last.\n"
    "keep = malloc 40\np = malloc 100\np = malloc 100\n\n"
    "# Nothing becomes reusable, so the bump pointer climbs to the limit.\n"
    "repeat 100 malloc 100\n\n"
    "# A scan from the names finds what nothing reaches. `keep` and `p` are no leaks.\n"
    "leaks\n"};
