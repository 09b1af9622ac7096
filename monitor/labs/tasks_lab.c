/* The tasks lab: real tasks, which take turns at carrying out the student's commands. */
#include <string.h>

#include "heap/guarded/guarded.h"
#include "kernel/malloc/allocation.h"
#include "kernel/scheduler/channel.h"
#include "kernel/scheduler/spawn.h"
#include "monitor/commands/commands.h"
#include "monitor/labs/lab.h"

enum {
    WORKERS = 2,
    CAPACITY = 2,
    STACK = 512,
    TURNS = 3, /* enough for a task to wake another, or to be restarted */
};

enum order {
    ORDER_NONE,
    ORDER_MALLOC,
    ORDER_FREE,
    ORDER_SEND,
    ORDER_RECEIVE,
    ORDER_RETURN,
};

struct worker {
    struct cordon_task *task; /* NULL until it is spawned */
    struct cordon_channel *channel;
    enum order order;
    addr_t operand;
    struct call call; /* a copy, as the task may wait while other commands come and go */
    bool has_started;
    unsigned told; /* the task's state, as the student knows it */
};

struct state {
    struct worker workers[WORKERS], *chosen;
    struct cordon_channel *channel;
    struct guarded heap;
    _Alignas(8) char memory[sizeof(struct span) + 1024];
};

/* ---- In a task */

static void give(struct call *call, const void *block)
{
    if (names_reserve(&call->bench->names) || names_find(&call->bench->names, call->target))
        command_give(call, block);
}

static int work(void *argument)
{
    struct worker *worker = argument;
    if (worker->has_started)
        say("%s went past its limit, lost all its blocks, and starts again\n", current->port->name);
    worker->has_started = true;
    for (;; cordon_yield()) {
        enum order order = worker->order;
        site_t site = worker->call.site;
        worker->order = ORDER_NONE;
        if (order == ORDER_MALLOC)
            give(&worker->call, allocate(worker->operand, MIN_ALIGN, site));
        else if (order == ORDER_FREE)
            release(pointer_to(worker->operand), site);
        else if (order == ORDER_SEND)
            (void)channel_send(worker->channel, &worker->operand, CORDON_FOREVER, site);
        else if (order == ORDER_RECEIVE)
            give(&worker->call, channel_receive(worker->channel, CORDON_FOREVER, site));
        else if (order == ORDER_RETURN)
            return 0;
    }
}

/* ---- In the monitor */

static void tell_of_change(struct worker *worker)
{
    const struct cordon_task *task = worker->task;
    if (task->state == TASK_WAITING && worker->told != TASK_WAITING)
        say("%s waits for the channel\n", task->port->name);
    if (task->outcome.reason == CORDON_OUT_OF_MEMORY && worker->told != TASK_ENDED)
        say("%s went past its limit, lost all its blocks, and has ended\n", task->port->name);
    worker->told = task->state;
}

/* To the tasks, the lab's heap is the default one. */
static void let_tasks_run(struct state *state)
{
    struct manager *students = default_manager;
    default_manager = &state->heap.manager;
    for (unsigned turn = 0; turn < TURNS; turn++)
        cordon_yield();
    default_manager = students;
    for (struct worker *worker = state->workers; worker < state->workers + WORKERS; worker++)
        if (worker->task)
            tell_of_change(worker);
}

static struct worker *worker_named(struct state *state, const char *name)
{
    for (struct worker *worker = state->workers; worker < state->workers + WORKERS; worker++)
        if (worker->task ? name && strcmp(worker->task->port->name, name) == 0 : !name)
            return worker;
    return NULL;
}

/* NULL, unless that is the end of a sound command. */
static struct worker *read_worker(struct state *state, struct call *call)
{
    char name[WORD_SIZE];
    (void)words_next(&call->words, name);
    struct worker *worker = worker_named(state, name);
    if (!worker)
        (void)words_fail(&call->words, "there is no task `%s`", name);
    return words_done(&call->words) ? worker : NULL;
}

static void spawn(struct state *state, struct call *call)
{
    char name[WORD_SIZE];
    struct cordon_task_options options = {name, STACK};
    if (!words_next(&call->words, name) || worker_named(state, name))
        (void)words_fail(&call->words, "a task needs a name of its own", "");
    if (!words_at_end(&call->words))
        options.limit = words_value(&call->words, "the limit");
    if (!words_at_end(&call->words))
        options.restarts = words_value(&call->words, "the number of restarts");
    struct worker *worker = worker_named(state, NULL);
    if (!words_done(&call->words))
        return;
    if (worker && state->channel)
        *worker = (struct worker){cordon_spawn(work, worker, &options), state->channel};
    if (worker && worker->task)
        state->chosen = worker;
    else
        (void)lab_refuse("there is no room for another task");
}

static bool is_free_to_act(const struct worker *worker)
{
    return worker->task->state != TASK_WAITING ||
           lab_refuse("%s waits for the channel", worker->task->port->name);
}

static struct cordon_outcome join(struct state *state, struct worker *worker)
{
    worker->order = ORDER_RETURN;
    let_tasks_run(state);
    struct cordon_outcome outcome = cordon_join(worker->task);
    worker->task = NULL;
    if (state->chosen == worker)
        state->chosen = NULL;
    return outcome;
}

static void pass_on(struct state *state, struct call *call, enum order order)
{
    struct worker *worker = state->chosen;
    addr_t operand = order == ORDER_RECEIVE ? 0 : words_value(&call->words, "a size or a block");
    if (!command_may_give(call))
        return;
    if (!worker || worker->task->state == TASK_ENDED) {
        (void)lab_refuse("only a live task can do that; `spawn` one, or choose it with `as`");
    } else if (is_free_to_act(worker)) {
        worker->order = order;
        worker->operand = operand;
        worker->call = *call;
    }
}

static void obey(void *opaque, struct call *call)
{
    struct state *state = opaque;
    struct worker *worker;
    if (lab_hears(call, "malloc")) {
        pass_on(state, call, ORDER_MALLOC);
    } else if (lab_hears(call, "receive")) {
        pass_on(state, call, ORDER_RECEIVE);
    } else if (lab_hears(call, "free")) {
        pass_on(state, call, ORDER_FREE);
    } else if (lab_hears(call, "send")) {
        pass_on(state, call, ORDER_SEND);
    } else if (lab_hears(call, "spawn")) {
        spawn(state, call);
    } else if (lab_hears(call, "as")) {
        state->chosen = read_worker(state, call) ?: state->chosen;
    } else if (lab_hears(call, "join")) {
        if ((worker = read_worker(state, call)) && is_free_to_act(worker))
            say(join(state, worker).reason == CORDON_RETURNED ? "it returned\n"
                                                              : "it ran out of memory\n");
    } else {
        command_obey(call); /* which may be `reset`, and then the lab is gone */
        return;
    }
    let_tasks_run(state);
}

static void start(void *opaque, struct bench *bench)
{
    struct state *state = opaque;
    struct range space = lab_space_for(bench, &state->heap.manager, RANGE_OF(state->memory));
    guarded_init(&state->heap, space, true);
    scheduler_start();
    state->channel = cordon_channel(CAPACITY);
}

static void stop(void *opaque)
{
    struct state *state = opaque;
    if (state->channel) {
        state->channel->count = 0; /* its blocks go with the lab's heap */
        cordon_close(state->channel);
    }
    for (unsigned i = 0; i < WORKERS; i++)
        state->workers[i].call.quiet = true;
    for (unsigned i = 0; i < WORKERS; i++)
        if (state->workers[i].task)
            (void)join(state, &state->workers[i]);
    cordon_channel_free(state->channel);
    scheduler_stop();
}

static void show(void *opaque)
{
    const struct state *state = opaque;
    spawn_list();
    say("the channel holds %u of %u blocks\n", state->channel ? state->channel->count : 0,
        CAPACITY);
}

static const struct workshop workshop = {
    sizeof(struct state),
    start,
    obey,
    show,
    stop,
    .commands = "spawn NAME [LIMIT [RESTARTS]], for up to two tasks\n"
                "as NAME       the task that does the next four\n"
                "a = malloc N, free a, send a, b = receive\n"
                "join NAME     have it return, and say how it ended\n"
                "and the monitor's own commands, on a heap of 1024 bytes"};

const struct lab tasks_lab = {
    "tasks", TASKS_QUESTION, &workshop,
    "# A task owns what it allocates. The producer may own 200 bytes, and be restarted once.\n"
    "spawn consumer\nspawn producer 200 1\na = malloc 100\nb = malloc 50\nwrite a 42\n\n"
    "# Sending copies nothing. The block is no longer the producer's.\n"
    "send a\n\n"
    "# The bug: a pointer that the sender has kept.\n"
    "write a 7\n\n"
    "# A full channel holds the sender back.\n"
    "send b\nc = malloc 20\nsend c\n\n"
    "# Receiving makes room, and wakes it. The block is now the consumer's to use and to free.\n"
    "as consumer\nd = receive\nread d\n\n"
    "# Past its limit, a task gets no NULL. It ends, and all that it owns is freed.\n"
    "as producer\ne = malloc 150\nf = malloc 150\n\n"
    "# With no restart left it stays ended, and the one that joins it learns why.\n"
    "f = malloc 201\njoin producer\n\n"};
