/* Exercise: both tasks wait for ever. Mend main(), and leave the channel's size as it is. */
// expect-output: 55
#include <cordon.h>
#include <stdio.h>
#include <stdlib.h>

static int produce(void *channel)
{
    for (int i = 1; i <= 10; i++) {
        int *number = malloc(sizeof *number);
        *number = i;
        CORDON_SEND(channel, number);
    }
    cordon_close(channel);
    return 0;
}

static int add_up(struct cordon_channel *channel)
{
    int sum = 0;
    for (int *number; (number = cordon_receive(channel)); free(number))
        sum += *number;
    return sum;
}

int main(void)
{
    struct cordon_channel *channel = cordon_channel(4);
    struct cordon_task *producer = cordon_spawn(produce, channel, NULL);
    cordon_join(producer);
    printf("%d\n", add_up(channel));
    cordon_channel_free(channel);
}
