/* Two tasks pass messages through a mailbox. The last one is read after it has been freed. */
#include <cordon.h>
#include <stdlib.h>
#include <string.h>

#include "firmware.h"

static _Alignas(8) char heap[6144];
CORDON_PORT(halt, heap, heap + sizeof heap, uart_put);

enum {
    MESSAGES = 200,
    STACK = 1280
};

static char *volatile mailbox;

static void sender(void)
{
    for (unsigned count = 1;; count++) {
        char text[24] = "message";
        text[0] = (char)count;
        char *message = malloc(sizeof text); // @allocated
        memcpy(message, text, sizeof text);
        while (mailbox)
            free(malloc(count));
        mailbox = message;
    }
}

static void receiver(void)
{
    for (unsigned count = 1;; count++) {
        while (!mailbox)
            free(calloc(1, count));
        char *message = mailbox;
        if (message[0] != (char)count)
            halt(1);
        if (count == MESSAGES)
            uart_print(task_switches > MESSAGES ? "all messages came\n" : "no pre-emption\n");
        free(message); // @freed
        if (count == MESSAGES)
            halt(message[0]); // @access
        mailbox = NULL;
    }
}

int main(void)
{
    static _Alignas(8) char senders_stack[STACK];
    uart_start();
    cordon_start();
    task_create(sender, senders_stack, STACK);
    task_create(receiver, malloc(STACK), STACK);
    tasks_run();
}
