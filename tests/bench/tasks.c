/* Tasks, channels and compaction, COUNT times or on COUNT objects. */
#include <cordon.h>
#include <stdlib.h>

#include "clock.h"

struct node {
    struct node *next;
    int value;
};
CORDON_TYPE(node, CORDON_FIELD(node, next, node));

static struct cordon_channel *channel, *never;
static struct node *list;

#define TIMES for (unsigned i = 0; i < COUNT; i++)

static int yield(void *unused)
{
    (void)unused;
    for (unsigned i = 0; i < COUNT / 2; i++)
        cordon_yield();
    return 0;
}

static int churn(void *unused)
{
    (void)unused;
    TIMES free(last_result = malloc(32));
    return 0;
}

static int receive_all(void *from)
{
    for (void *block; (block = cordon_receive(from));)
        free(block);
    return 0;
}

static int at_once(void *unused)
{
    return unused != NULL;
}

static void switch_tasks(void)
{
    struct cordon_task *other = cordon_spawn(yield, NULL, NULL);
    yield(NULL);
    cordon_join(other);
}

static void send_and_receive(void)
{
    void *block = malloc(32);
    TIMES
    {
        CORDON_SEND(channel, block);
        block = cordon_receive(channel);
    }
    free(block);
}

static void allocate_send_and_free(void)
{
    struct cordon_task *consumer = cordon_spawn(receive_all, channel, NULL);
    TIMES
    {
        void *block = malloc(32);
        CORDON_SEND(channel, block);
    }
    cordon_close(channel);
    cordon_join(consumer);
}

static void allocate_in_task(void)
{
    cordon_join(cordon_spawn(churn, NULL, NULL));
}

static void spawn_and_join(void)
{
    TIMES cordon_join(cordon_spawn(at_once, NULL, &(struct cordon_task_options){.stack = 1024}));
}

/* Leaves COUNT old objects, with a dead one beside each. */
static void scatter(void)
{
    struct node *model = calloc(1, sizeof *model);
    list = NULL;
    cordon_gc_compact();
    TIMES
    {
        CORDON_PROMOTE_DEEP(node, model, cordon_gc_region());
        struct node *node = CORDON_PROMOTE_DEEP(node, model, cordon_gc_region());
        CORDON_GC_SET(node, next, list);
        list = node;
    }
    free(model);
}

#define MEASURE(name, step) printf(name " %u\n", COST(step, 0, 0))

int main(void)
{
    CORDON_GLOBAL_ROOT(list);
    scatter();
    MEASURE("collection", cordon_gc_collect);
    scatter();
    MEASURE("compaction,fresh_pages", cordon_gc_compact);
    scatter();
    last_result = cordon_alloc(cordon_gc_region(), 3900000); /* which finds the region short */
    MEASURE("compaction,in_place", cordon_gc_compact);

    channel = cordon_channel(16);
    never = cordon_channel(1);
    MEASURE("switch", switch_tasks);
    MEASURE("send_and_receive", send_and_receive);
    MEASURE("message_to_a_task", allocate_send_and_free);
    MEASURE("malloc_and_free", allocate_in_task);
    MEASURE("spawn_and_join", spawn_and_join);
    for (int i = 0; i < 30; i++)
        cordon_spawn(receive_all, never, NULL);
    MEASURE("switch,30_others_wait", switch_tasks);
    return 0;
}
