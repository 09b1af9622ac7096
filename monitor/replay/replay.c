/* The malloc lab's driver: a program that replays one trace against one allocator.
 *
 *     replay ADDRESS LENGTH HEAP_BYTES OPTIONS MANAGER SETTINGS
 *
 * The trace has been loaded at ADDRESS. Results are lines of JSON. */
#include <stdlib.h>
#include <string.h>

#include "hal/cortex_m/countdown.h"
#include "hal/mem.h"
#include "hal/time.h"
#include "heap/manager.h"
#include "kernel/libc/print.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/board/timeline.h"
#include "kernel/ports/settings.h"
#include "kernel/report/json.h"
#include "kernel/report/verdict.h"
#include "monitor/replay/ledger.h"
#include "monitor/replay/subject.h"
#include "monitor/replay/trace.h"

enum {
    OPTION_ONLY_READ = 1,
    OPTION_TRACE = 2,
    OPTION_CHECK = 4,
    OPTION_SAMPLE = 8,
    OPTION_TIMELINE = 16,
    OPTION_BOOLEANS_SHIFT = 5,

    SAMPLES = 400,
    STEPS_PER_SIGN_OF_LIFE = 1 << 27,
    STEPS_PER_LIGHTING = 1 << 16, /* far less than a lap of the fuse's timer */
};

static struct {
    const char *text;
    size_t length;
    unsigned options, requests, ids;
    struct trace_reader reader;
    struct ledger ledger;
    const struct subject *subject;
    unsigned overhead, lit_at, ticks_per_lighting;
    uint64_t steps, moved; /* the second counts the bytes that realloc has kept, in a new place */
    bytes_t peak_live, peak_heap;
    bool has_result;
} replay;

static _Noreturn void conclude(const char *result, const char *reason)
{
    replay.has_result = true;
    json("{\"%s\":{\"line\":%u,\"reason\":\"%s\"}}\n", result, replay.reader.line, reason);
    verdict_end(0);
}

/* A crash, a finding, the fuse and exit() all end here. */
static void on_end(int status)
{
    if (!replay.has_result)
        json("{\"stopped\":{\"line\":%u}}\n", replay.reader.line);
    system_announce_end(status);
}

/* The first reading counts. The second needs a table for the ids, and follows their lives. */
static void read_trace(struct range space)
{
    struct trace_reader *reader = &replay.reader;
    struct request request;
    for (trace_open(reader, replay.text, replay.length); trace_next(reader, &request);) {
        replay.ids = MAX(replay.ids, (unsigned)(request.id + 1));
        if (++replay.requests > MOST_REQUESTS)
            conclude("refused", "a trace may have at most 2000000 requests");
    }
    if (reader->problem || !replay.requests)
        conclude("refused", reader->problem ? reader->problem : "the trace has no requests");
    if (!ledger_init(&replay.ledger, replay.ids, space))
        verdict_refuse("this board has no room for both the heap and the trace's ids");

    struct entry *entries = replay.ledger.entries;
    for (trace_open(reader, replay.text, replay.length); trace_next(reader, &request);) {
        if (request.id == NULL_ID)
            continue;
        if (request.kind == 'a' && entries[request.id].start)
            conclude("refused", "the id is still in use");
        if (request.kind == 'f' && !entries[request.id].start)
            conclude("refused", "no block has that id");
        entries[request.id].start = request.kind == 'a' || request.size;
    }
    memset(entries, 0, replay.ids * sizeof *entries);
    print(PRINTER_TO(CHANNEL_JSON),
          "{\"read\":{\"requests\":%u,\"declared\":%lld,\"counts_for\":%u}}\n", replay.requests,
          reader->declared, reader->counts_for);
}

/* Under QEMU's -icount, time is a count of instructions. */
static unsigned steps_in(unsigned ticks)
{
    uint64_t ticks_per_kilostep = (uint64_t)time_ticks_per_second() / 1000000 * SETTING(step_ns);
    return (unsigned)(((uint64_t)ticks * 1000 + ticks_per_kilostep / 2) / ticks_per_kilostep);
}

static __attribute__((noinline)) void *timed(void *(*call)(), uintptr_t first, uintptr_t second)
{
    if (time_ticks() - replay.lit_at > replay.ticks_per_lighting) {
        fuse_light();
        replay.lit_at = time_ticks();
    }
    unsigned before = time_ticks();
    void *result = call(first, second);
    replay.steps += steps_in(time_ticks() - before) - replay.overhead;
    return result;
}

static __attribute__((naked)) void *do_nothing(void)
{
    __asm__("bx lr");
}

static void check_margin(bytes_t size)
{
    if (!ledger_margin_is_intact(&replay.ledger, size))
        conclude("failed", "it has written below the heap's start");
}

/* The driver knows only payloads, so an allocator's own bytes look reusable. */
static void send_timeline(struct entry old, struct entry block)
{
    site_t line = site_of_command(replay.reader.line);
    if (replay.subject->top() - replay.ledger.space.start > replay.peak_heap)
        timeline_send_extent((struct range){replay.ledger.space.start, replay.subject->top()});
    if (old.start)
        timeline_send_change(CHANGE_REUSABLE, &(struct block){.start = old.start}, NULL, &line, 1);
    struct range extent = {block.start, block.start + block.size};
    if (block.start)
        timeline_send_change(CHANGE_ALLOCATED,
                             &(struct block){.extent = extent, block.start, block.size}, NULL,
                             &line, 1);
}

static void carry_out(const struct request *request)
{
    const struct subject *subject = replay.subject;
    struct ledger *ledger = &replay.ledger;
    unsigned id = request->id == NULL_ID ? replay.ids : (unsigned)request->id;
    struct entry old = ledger->entries[id], block = {0, request->size};
    bool frees = request->kind != 'a' && !request->size;
    if ((frees || request->size < old.size) && !ledger_is_intact(ledger, id))
        conclude("failed", "the block's contents were changed while it was in use");
    ledger_remove(ledger, id);

    if (frees)
        (void)timed((void *(*)())(void (*)(void))subject->free, old.start, 0);
    else if (request->kind == 'a')
        block.start = address_of(timed(subject->malloc, request->size, 0));
    else
        block.start = address_of(timed(subject->realloc, old.start, request->size));

    if (block.start != old.start)
        replay.moved += MIN(old.size, block.size);
    if (replay.options & OPTION_TRACE)
        say("line %u: %c %d %u -> 0x%08x\n", replay.reader.line, request->kind, request->id,
            request->size, frees ? old.start : block.start);
    check_margin(16); /* all of it only at the end */
    const char *fault = ledger_enter(ledger, id, block, MIN(old.size, block.size), subject->top());
    if (!fault && replay.options & OPTION_CHECK && !subject->check())
        fault = "the heap checker failed";
    if (fault)
        conclude("failed", fault);
    if (replay.options & OPTION_TIMELINE)
        send_timeline(old, block);
    replay.peak_live = MAX(replay.peak_live, ledger->live);
    replay.peak_heap = MAX(replay.peak_heap, subject->top() - ledger->space.start);
}

static void run_trace(void)
{
    unsigned done = 0, next_sample = 0;
    uint64_t next_sign = 0;
    struct request request;
    for (trace_open(&replay.reader, replay.text, replay.length);
         trace_next(&replay.reader, &request);) {
        carry_out(&request);
        uint64_t work =
            replay.steps + ++done * (replay.options & OPTION_CHECK ? 1ULL << 21 : 4096ULL);
        if (work >= next_sign) {
            json("{\"progress\":%u}\n", done);
            next_sign = work + STEPS_PER_SIGN_OF_LIFE;
        }
        if (replay.options & OPTION_SAMPLE && (done >= next_sample || done == replay.requests)) {
            json("{\"sample\":[%u,%u,%u]}\n", done, replay.ledger.live, replay.peak_heap);
            next_sample = done + replay.requests / SAMPLES;
        }
    }
    countdown_stop();
    check_margin(LEDGER_MARGIN);
    for (unsigned id = 0; id < replay.ids; id++)
        if (!ledger_is_intact(&replay.ledger, id))
            conclude("failed", "a block that was never freed has lost its contents");
}

PUBLIC int main(int argc, char **argv)
{
    (void)argc;
    countdown_stop();
    verdict.on_end = on_end;
    replay.text = pointer_to(strtoul(argv[1], NULL, 0));
    replay.length = strtoul(argv[2], NULL, 0);
    bytes_t size = strtoul(argv[3], NULL, 0);
    replay.options = strtoul(argv[4], NULL, 0);
    if (!size) /* half of what the board has */
        size = (mem_top().start - mem_region().start) / 2;
    size = round_down(size, MIN_ALIGN);
    addr_t start = size < MEM_PAGE ? 0 : mem_map(LEDGER_MARGIN + size);
    if (!start)
        verdict_refuse("this board cannot have a heap of that size");
    struct range space = {start + LEDGER_MARGIN, start + LEDGER_MARGIN + size};
    read_trace(space);
    if (replay.options & OPTION_ONLY_READ)
        conclude("only_read", "");

    const char *problem;
    bool is_students = strcmp(argv[5], "mm") == 0;
    replay.reader.line = 0;
    fuse_light();
    replay.subject =
        is_students ? subject_of_student(replay.options >> OPTION_BOOLEANS_SHIFT, space, &problem)
                    : subject_of_manager(argv[5], argv[6], space, &problem);
    if (problem && is_students)
        conclude("failed", problem);
    if (problem)
        verdict_refuse(problem);

    (void)timed(do_nothing, 0, 0);
    replay.overhead = (unsigned)replay.steps - 1;
    replay.steps = 0;
    replay.ticks_per_lighting =
        time_ticks_per_second() / 1000000 * SETTING(step_ns) * (STEPS_PER_LIGHTING / 1000);
    run_trace();
    print(PRINTER_TO(CHANNEL_JSON),
          "{\"scored\":{\"instructions\":%llu,\"peak_live\":%u,\"peak_heap\":%u,\"moved\":%llu}}\n",
          replay.steps, replay.peak_live, replay.peak_heap, replay.moved);
    replay.has_result = true;
    verdict_end(0);
}
