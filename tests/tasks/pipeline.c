/* A producer and a consumer. */
// expect-output: 5050
#include <cordon.h>
#include <stdio.h>
#include <stdlib.h>

static int produce(void *channel)
{
    for (int i = 1; i <= 100; i++) {
        int *number = malloc(sizeof *number);
        *number = i;
        CORDON_SEND(channel, number);
    }
    cordon_close(channel);
    return 0;
}

static int consume(void *channel)
{
    int total = 0;
    for (int *number; (number = cordon_receive(channel)); free(number))
        total += *number;
    return total;
}

int main(void)
{
    struct cordon_channel *channel = cordon_channel(4);
    struct cordon_task *producer = cordon_spawn(produce, channel, NULL);
    struct cordon_task *consumer = cordon_spawn(consume, channel, NULL);
    printf("%d\n", cordon_join(consumer).value);
    cordon_join(producer);
    cordon_channel_free(channel);
    return 0;
}
