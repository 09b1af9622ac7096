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
    SENDERS = 3,
    MESSAGES = 40,
};

struct node {
    struct node *next;
};
CORDON_TYPE(node, CORDON_FIELD(node, next, node));

static struct cordon_channel *channel;
static struct sender {
    int kind, sent;
} senders[SENDERS];
static int received[SENDERS];

/* It may be ended at any malloc, so it counts a message only once that has gone. */
static void send_one(struct sender *self)
{
    int *message = malloc(2 * sizeof *message + rand() % 50);
    message[0] = (int)(self - senders);
    message[1] = self->sent;
    self->sent += CORDON_SEND(channel, message);
}

static int send_all(void *argument)
{
    struct sender *self = argument;
    struct node *held = NULL;
    CORDON_ROOT(held);
    void *hoard = NULL;
    while (self->sent < MESSAGES) {
        if (self->kind == 0) {
            CORDON_ARENA_SCOPE(0);
            *(char *)malloc(5000) = 0; /* far past the limit, but the arena's */
        } else if (self->kind == 1) {
            CORDON_RC_SET(held, CORDON_RC_NEW(node));
        } else {
            held = CORDON_GC_NEW(node);
        }
        void **more = malloc(4 + rand() % 60);
        *more = hoard;
        hoard = more;
        send_one(self);
    }
    for (void *next; hoard; hoard = next) {
        next = *(void **)hoard;
        free(hoard);
    }
    return 0;
}

static int receive_all(void *unused)
{
    (void)unused;
    for (int *message; (message = cordon_receive(channel)); free(message)) {
        assert(message[1] == received[message[0]]);
        received[message[0]]++;
    }
    return 0;
}

int main(void)
{
    struct cordon_stats before = cordon_stats();
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        srand(seed);
        cordon_time_slice(2 + rand() % 9);
        channel = cordon_channel(1 + rand() % 5);
        struct cordon_task *receiver = cordon_spawn(receive_all, NULL, NULL), *tasks[SENDERS];
        for (int i = 0, first = rand(); i < SENDERS; i++) {
            senders[i] = (struct sender){(first % SENDERS + i) % SENDERS};
            received[i] = 0;
            struct cordon_task_options options = {"sender", 2048, 130 + rand() % 600, 1000};
            tasks[i] = cordon_spawn(send_all, &senders[i], &options);
        }
        for (int i = 0; i < SENDERS; i++)
            assert(cordon_join(tasks[i]).reason == CORDON_RETURNED);
        cordon_close(channel);
        assert(cordon_join(receiver).reason == CORDON_RETURNED);
        cordon_channel_free(channel);
        for (int i = 0; i < SENDERS; i++)
            assert(received[i] == MESSAGES);
        assert(cordon_stats().allocated_blocks == before.allocated_blocks && cordon_check_heap());
        assert(cordon_used(cordon_rc_region()) == 0);
    }
    puts("ok");
    return 0;
}
