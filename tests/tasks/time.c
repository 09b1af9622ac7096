/* Pre-emption, sleep and time limits. Floating point is kept across switches. */
// expect-output: b a 1 1 1
#include <cordon.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int turn;

/* Neither can go on unless the other is pre-empted. */
static int take_turns(void *first)
{
    float sum = 0;
    for (int i = !first; i < 20; i += 2) {
        while (turn != i)
            sum += 0;
        sum += (float)i;
        turn = i + 1;
    }
    if (first)
        cordon_sleep(3000);
    else
        sleep(1);
    printf(first ? "a " : "b ");
    return (int)sum;
}

int main(void)
{
    struct cordon_task *a = cordon_spawn(take_turns, "", NULL),
                       *b = cordon_spawn(take_turns, NULL, NULL);
    int sums = cordon_join(a).value == 90 && cordon_join(b).value == 100;
    struct cordon_channel *channel = cordon_channel(1);
    int timed = !cordon_receive_within(channel, 50) && errno == ETIMEDOUT;
    char *one = malloc(1), *two = malloc(1);
    int held = CORDON_SEND(channel, one) && !one && !CORDON_SEND_WITHIN(channel, two, 5) && two;
    cordon_close(channel);
    held &= !CORDON_SEND(channel, two) && errno == EPIPE;
    free(two);
    cordon_channel_free(channel);
    printf("%d %d %d\n", sums, timed, held);
    return 0;
}
