/* What firmware does all day, under the stand-in RTOS. */
#include <cordon.h>
#include <stdlib.h>
#include <string.h>

#include "../firmware/firmware.h"
#include "../rtos/rtos.h"

#ifdef __CORDON__
static _Alignas(8) char region[8192];
CORDON_PORT(halt, region, region + sizeof region, uart_put);
#endif

#define NOINLINE __attribute__((noipa))

enum {
    ROUNDS = 1000
};

static const unsigned table[256] = {1, 2, 3};
static unsigned char bytes[ROUNDS];
static struct queue {
    unsigned in, out;
    char items[8][16];
} queue;

void vApplicationTickHook(void)
{
}

NOINLINE static void crc(const unsigned *from)
{
    unsigned sum = ~0U;
    for (const unsigned char *at = bytes; at < bytes + ROUNDS; at++)
        sum = from[(sum ^ *at) & 255] ^ sum >> 8;
    bytes[0] = (unsigned char)sum;
}

NOINLINE static void registers(volatile unsigned *timer)
{
    for (int i = 0; i < ROUNDS; i++)
        if (!(timer[3] & 1))
            timer[2] = timer[1] | 1;
}

NOINLINE static int put(struct queue *to, const char *item, size_t size)
{
    if (to->in - to->out == 8)
        return 0;
    memcpy(to->items[to->in++ % 8], item, size);
    return 1;
}

void timer_handler(void)
{
    char item[16] = {(char)REGISTER(0x40001004)};
    queue.out += put(&queue, item, sizeof item);
}

NOINLINE static void interrupts(void)
{
    REGISTER(0xE000E100) = 1 << 8;
    for (int i = 0; i < ROUNDS; i++) {
        REGISTER(0xE000E200) = 1 << 8;
        __asm__ volatile("dsb\n isb");
    }
}

static void consumer(void *unused)
{
    for ((void)unused;; vTaskDelay(1))
        for (; queue.out != queue.in; queue.out++)
            bytes[0] = queue.items[queue.out % 8][0];
}

NOINLINE static void messages(void)
{
    for (int i = 0; i < ROUNDS; i++)
        for (char item[16] = {(char)i}; !put(&queue, item, sizeof item);)
            vTaskDelay(1);
}

/* QEMU's -icount shift=0 makes a tick of this timer 40 instructions. */
static void report(const char *name)
{
    unsigned count = ~REGISTER(0x40000004) * 40 / ROUNDS;
    uart_print(name);
    for (unsigned unit = 1000; unit; unit /= 10)
        uart_put((char)('0' + count / unit % 10));
    uart_put('\n');
    REGISTER(0x40000008) = REGISTER(0x40000004) = ~0U;
}

static void boss(void *unused)
{
    (void)unused;
    REGISTER(0x40000008) = REGISTER(0x40000004) = ~0U;
    REGISTER(0x40000000) = 1;
    crc(table), report("table_in_flash ");
    registers((unsigned *)0x40001000), report("registers ");
    interrupts(), report("interrupt ");
    messages(), report("message ");
    vTaskDelay(ROUNDS), report("three_switches ");
    halt(0);
}

int main(void)
{
    uart_start();
    xTaskCreate(consumer, "consumer", 200, NULL, 1, NULL);
    xTaskCreate(boss, "boss", 300, NULL, 1, NULL);
    vTaskStartScheduler();
}
