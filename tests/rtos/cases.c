/* The first byte of input picks a case. One with a bug has its kind and its task on the line that
 * a report is to name first. */
#include <cordon.h>
#include <stdlib.h>
#include <string.h>

#include "../firmware/firmware.h"
#include "rtos.h"

#define NOINLINE __attribute__((noipa))

enum {
    WORDS = 200
};

#ifdef __CORDON__
static _Alignas(8) char region[HEAP_KIND == 3 ? 8192 : 3072];
CORDON_PORT(halt, region, region + sizeof region, uart_put);
#endif

static char *volatile shared;
static volatile int sink, failures;
static _Alignas(8) unsigned static_stack[WORDS];
static struct control_block static_task, *handle;

NOINLINE static void fill(char *bytes, int size)
{
    memset(bytes, 1, size); // b: heap-buffer-overflow boss
}

void vApplicationTickHook(void)
{
    char received[64];
    fill(received, sizeof received);
}

void vApplicationMallocFailedHook(void)
{
    failures++;
}

NOINLINE static int plain_recursion(int depth)
{ // c: stack-overflow deep
    volatile int own = depth;
    return plain_recursion(depth + 1) + own;
}

NOINLINE static int large_frame(void)
{ // d: stack-overflow deep
    char row[1500];
    fill(row, sizeof row);
    return row[0];
}

static void overflow(void *how)
{
    sink = how ? large_frame() : plain_recursion(0);
}

static void wait(void *leaves)
{
    char line[40];
    fill(shared = line, sizeof line);
    if (leaves)
        vTaskDelete(NULL);
    for (;;)
        vTaskDelay(1);
}

NOINLINE static void lose(void)
{
    char *volatile blocks[30];
    blocks[0] = pvPortMalloc(100); // g: memory-leak loser
    sink = !blocks[0];
}

static void hold(void *loses)
{
    char *volatile kept = pvPortMalloc(10);
    if (loses)
        lose();
    for (;; vTaskDelay(1))
        *kept = 0;
}

static void use_freed(void *unused)
{
    (void)unused;
    sink = *shared; // h: heap-use-after-free tiny
}

static int statistics_are_true(void)
{
    struct heap_statistics all;
    size_t before = xPortGetFreeHeapSize();
    char *block = pvPortMalloc(1000);
    size_t during = xPortGetFreeHeapSize();
    vPortFree(block);
    vPortGetHeapStats(&all);
    if (before > 6144 || before - during != 1016 || all.free_bytes != before || all.frees != 1 ||
        xPortGetMinimumEverFreeHeapSize() != during || pvPortMalloc(all.largest) || failures != 1)
        return 0;
    vPortFree(block = pvPortMalloc(all.largest - 16));
    return block != NULL;
}

static void come_and_go(char *block)
{
    for (int i = 0; i < 40; i++) {
        xTaskCreate(wait, "brief", WORDS + 2 * i, i % 2 ? block : NULL, 1, &handle);
        vTaskDelay(3);
        if (i % 2 == 0)
            vTaskDelete(handle);
    }
}

static void reuse_a_static_stack(void)
{
    for (int i = 0; i < 40; i++) {
        handle = xTaskCreateStatic(wait, "again", WORDS, NULL, 1, static_stack, &static_task);
        vTaskDelay(1);
        if (uxTaskGetStackHighWaterMark(handle) >= WORDS)
            halt(1);
        vTaskDelete(handle);
    }
}

static void boss(void *choice)
{
    char *block = pvPortMalloc(10);
    switch ((int)choice) {
    case 'a':
        vPortFree(block);
        sink = *(volatile char *)block; // a: heap-use-after-free boss
        break;
    case 'b':
        fill(block, 11);
        break;
    case 'c':
        xTaskCreate(overflow, "deep", 128, NULL, 1, NULL);
        break;
    case 'd':
        xTaskCreateStatic(overflow, "deep", WORDS, block, 1, static_stack, &static_task);
        break;
    case 'e':
    case 'f':
        xTaskCreate(wait, "victim", WORDS, NULL, 1, &handle);
        vTaskDelay(1);
        vTaskDelete(handle);
        if ((int)choice == 'e')
            sink = (int)handle->is_static; // e: heap-use-after-free boss
        sink = *shared;                    // f: heap-use-after-free boss
        break;
    case 'g':
    case '1':
        xTaskCreate(hold, "loser", WORDS, (int)choice == 'g' ? block : NULL, 1, NULL);
        break;
    case 'h':
        vPortFree(shared = pvPortMalloc(8));
        xTaskCreate(use_freed, "tiny", 48, NULL, 1, NULL);
        break;
    case 'i':
        vPortFree(block);
        vPortFree(block); // i: double-free boss
        break;
    case '2':
        come_and_go(block);
        break;
    case '3':
        reuse_a_static_stack();
        break;
    default:
        if (HEAP_KIND != 3 && !statistics_are_true())
            halt(1);
    }
    vTaskDelay(3);
    vPortFree(block);
    halt(cordon_report_leaks() ? 2 : 0);
}

int main(void)
{
    char a[20], b[20];
    int choice;
    fill(a, sizeof a), fill(b, sizeof b);
    uart_start();
    cordon_start();
    while ((choice = uart_get()) < 0) {
    }
#if HEAP_KIND == 5
    static _Alignas(8) char low[1024], high[5120];
    vPortDefineHeapRegions((struct heap_region[]){{low, sizeof low}, {high, sizeof high}, {0}});
#endif
    xTaskCreate(boss, "boss", WORDS, (void *)choice, 1, NULL);
    vTaskStartScheduler();
}
