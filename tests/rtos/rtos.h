/* A stand-in for FreeRTOS. It has the symbols that Cordon relies on, in the same three files, and
 * calls them in the same order. Its tasks take turns, and a delay is only a yield. */
#pragma once

#include <stddef.h>

struct control_block {
    unsigned *top;
    struct control_block *next;
    unsigned is_static, is_deleted, *stack;
    char name[16];
};

struct heap_region {
    char *start;
    size_t size;
};

struct heap_statistics {
    size_t free_bytes, largest, smallest, free_blocks, least_free_bytes, allocations, frees;
};

typedef void task_body(void *argument);

/* kernel.c */
extern struct control_block *volatile pxCurrentTCB;
int xTaskCreate(task_body *body, const char *name, unsigned words, void *argument,
                unsigned priority, struct control_block **handle);
struct control_block *xTaskCreateStatic(task_body *body, const char *name, unsigned words,
                                        void *argument, unsigned priority, unsigned *stack,
                                        struct control_block *task);
void vTaskDelete(struct control_block *task);
void vTaskDelay(unsigned ticks);
void vTaskStartScheduler(void);
void vTaskSwitchContext(void);
char *pcTaskGetName(struct control_block *task);
unsigned uxTaskGetStackHighWaterMark(struct control_block *task);

/* port.c */
unsigned *pxPortInitialiseStack(unsigned *top, task_body *body, void *argument);
int xPortStartScheduler(void);

/* heap.c */
void *pvPortMalloc(size_t size);
void vPortFree(void *block);
void vPortDefineHeapRegions(const struct heap_region *regions);
size_t xPortGetFreeHeapSize(void);
size_t xPortGetMinimumEverFreeHeapSize(void);
void vPortGetHeapStats(struct heap_statistics *statistics);

/* The application's */
void vApplicationTickHook(void);
void vApplicationMallocFailedHook(void);
