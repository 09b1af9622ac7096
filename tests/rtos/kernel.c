#include <string.h>

#include "rtos.h"

#define FILL 0xA5A5A5A5U

struct control_block *volatile pxCurrentTCB;
static struct control_block *first;

struct control_block *xTaskCreateStatic(task_body *body, const char *name, unsigned words,
                                        void *argument, unsigned priority, unsigned *stack,
                                        struct control_block *task)
{
    (void)priority;
    memset(stack, (char)FILL, words * sizeof *stack);
    *task = (struct control_block){pxPortInitialiseStack(stack + words, body, argument), first, 1,
                                   0, stack};
    strncpy(task->name, name, sizeof task->name - 1);
    return first = task;
}

int xTaskCreate(task_body *body, const char *name, unsigned words, void *argument,
                unsigned priority, struct control_block **handle)
{
    unsigned *stack = pvPortMalloc(words * sizeof *stack);
    struct control_block *task = pvPortMalloc(sizeof *task);
    xTaskCreateStatic(body, name, words, argument, priority, stack, task)->is_static = 0;
    if (handle)
        *handle = task;
    return 1;
}

static void remove_task(struct control_block *task)
{
    struct control_block **link = &first;
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
    if (!task->is_static) {
        vPortFree(task->stack);
        vPortFree(task);
    }
}

void vTaskDelay(unsigned ticks)
{
    while (ticks--) {
        *(volatile unsigned *)0xE000ED04 = 1U << 28;
        __asm__ volatile("dsb\n isb" : : : "memory");
    }
}

/* A task that deletes itself is freed by the idle task. */
void vTaskDelete(struct control_block *task)
{
    if (task) {
        remove_task(task);
        return;
    }
    pxCurrentTCB->is_deleted = 1;
    vTaskDelay(1);
}

static void idle(void *unused)
{
    for ((void)unused;; vTaskDelay(1)) {
        struct control_block *task = first;
        while (task && !task->is_deleted)
            task = task->next;
        if (task)
            remove_task(task);
    }
}

void vTaskStartScheduler(void)
{
    xTaskCreate(idle, "IDLE", 128, NULL, 0, NULL);
    pxCurrentTCB = first;
    xPortStartScheduler();
}

void vTaskSwitchContext(void)
{
    vApplicationTickHook();
    do
        pxCurrentTCB = pxCurrentTCB->next ? pxCurrentTCB->next : first;
    while (pxCurrentTCB->is_deleted);
}

char *pcTaskGetName(struct control_block *task)
{
    return task->name;
}

unsigned uxTaskGetStackHighWaterMark(struct control_block *task)
{
    unsigned words = 0;
    while (task->stack[words] == FILL)
        words++;
    return words;
}
