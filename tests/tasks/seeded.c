/* Random slices, limits and managers. Each message comes once, and the heap ends as it began. */
// boards: mps2-an385 nucleo-f401re mps3-an547
// options: --stack-size 8K
// expect-output: ok
#include <assert.h>
#include <cordon.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 12,
    SENDERS = 4,
    MESSAGES = 40,
};

enum manager {
    HEAP,
    ARENA,
    COUNTED,
    COLLECTED,
    MANAGERS,
};

struct node {
    struct node *next;
    int sender, number;
    enum manager manager;
};
CORDON_TYPE(node, CORDON_FIELD(node, next, node));

static struct cordon_channel *channel;
static void *mains_arena;
static struct sender {
    enum manager hoards_in;
    int sent, starts;
} senders[SENDERS];
static int received[SENDERS];

/* It may be ended at any allocation, so it counts a message only once that has gone. */
static void send_one(struct sender *self)
{
    enum manager manager = rand() % COLLECTED;
    struct node *message = NULL;
    CORDON_ROOT(message);
    if (manager == COUNTED)
        CORDON_RC_SET(message, CORDON_RC_NEW(node));
    else if (manager == ARENA)
        message = cordon_alloc(mains_arena, sizeof *message);
    else
        message = malloc(sizeof *message + rand() % 50);
    *message = (struct node){NULL, (int)(self - senders), self->sent, manager};
    self->sent += CORDON_SEND(channel, message);
}

/* The list grows until the limit ends the task. A counted one is a cycle. */
static void hoard(struct node **list, enum manager manager)
{
    struct node *node = NULL;
    CORDON_ROOT(node);
    if (manager == COUNTED) {
        CORDON_RC_SET(node, CORDON_RC_NEW(node));
        CORDON_RC_SET(node->next, *list ? *list : node);
        CORDON_RC_SET(*list, node);
        return;
    }
    node = manager == COLLECTED ? CORDON_GC_NEW(node) : malloc(sizeof *node + rand() % 40);
    if (manager == COLLECTED)
        CORDON_GC_SET(node, next, *list);
    else
        node->next = *list;
    node->number = *list ? (*list)->number + 1 : 0;
    *list = node;
    if (manager == COLLECTED && rand() % 4 == 0)
        cordon_gc_compact();
    for (int number = (*list)->number; node; node = node->next)
        assert(node->number == number--);
}

static int send_all(void *argument)
{
    struct sender *self = argument;
    struct node *list = NULL;
    CORDON_ROOT(list);
    self->starts++;
    if (self->sent == MESSAGES)
        return 0;
    for (;;) {
        if (self->sent < MESSAGES)
            send_one(self);
        if (self->hoards_in != ARENA) {
            hoard(&list, self->hoards_in);
            continue;
        }
        CORDON_ARENA_SCOPE(0);
        for (int count = rand() % 25; count; count--)
            hoard(&list, ARENA);
        list = NULL;
    }
}

static int receive_all(void *unused)
{
    (void)unused;
    struct node *counted = NULL;
    CORDON_ROOT(counted);
    for (struct node *message; (message = cordon_receive(channel));) {
        assert(message->number == received[message->sender]);
        received[message->sender]++;
        if (message->manager == COUNTED && rand() % 2)
            CORDON_RC_SET(counted, message);
        else
            free(message);
    }
    return 0;
}

int main(void)
{
    struct cordon_stats before = cordon_stats();
    mains_arena = cordon_arena(0);
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        srand(seed);
        cordon_time_slice(2 + rand() % 9);
        channel = cordon_channel(1 + rand() % 5);
        struct cordon_task *receiver = cordon_spawn(receive_all, NULL, NULL), *tasks[SENDERS];
        for (int i = 0; i < SENDERS; i++) {
            senders[i] = (struct sender){rand() % MANAGERS};
            received[i] = 0;
            struct cordon_task_options options = {"sender", 2048, 130 + rand() % 400, 1000};
            tasks[i] = cordon_spawn(send_all, &senders[i], &options);
        }
        for (int i = 0; i < SENDERS; i++)
            assert(cordon_join(tasks[i]).reason == CORDON_RETURNED && senders[i].starts > 1);
        cordon_close(channel);
        assert(cordon_join(receiver).reason == CORDON_RETURNED);
        cordon_channel_free(channel);
        cordon_reset(mains_arena);
        cordon_gc_collect();
        for (int i = 0; i < SENDERS; i++)
            assert(received[i] == MESSAGES);
        assert(cordon_stats().allocated_blocks == before.allocated_blocks && cordon_check_heap());
        assert(!cordon_used(cordon_rc_region()) && !cordon_used(cordon_gc_region()));
    }
    puts("ok");
    return 0;
}
