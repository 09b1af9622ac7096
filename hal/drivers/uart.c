#include "hal/drivers/uart.h"

#include "hal/board.h"
#include "hal/cortex_m/registers.h"
#include "hal/irq.h"

enum {
    RING_SIZE = IO_BURST
};

static struct {
    uint8_t bytes[RING_SIZE];
    uint8_t lost[RING_SIZE / 8]; /* a set bit: this slot stands for an overrun */
    uint8_t read, written;       /* counts, which wrap round */
} ring;

static bool ring_is_full(void)
{
    _Static_assert(RING_SIZE < 256 && 256 % RING_SIZE == 0, "the counts are bytes");
    return (uint8_t)(ring.written - ring.read) == RING_SIZE;
}

void uart_start(void)
{
    nvic_write(NVIC_ENABLE, BOARD_UART_IRQ);
}

/* A byte that is fetched early leaves its interrupt pending, with nothing behind it. */
static int poll_and_acknowledge(void)
{
    int byte = board_uart_poll();
    if (byte != IO_NONE)
        return byte;
    nvic_write(NVIC_UNPEND, BOARD_UART_IRQ);
    return board_uart_poll();
}

/* A full ring leaves the byte in the UART. An emulator then holds the sender back, and
 * silicon flags an overrun in the right place. */
bool uart_receive(void)
{
    unsigned before = ring.written;
    while (!ring_is_full()) {
        int byte = poll_and_acknowledge();
        if (byte == IO_NONE)
            return ring.written != before;
        unsigned slot = ring.written++ % RING_SIZE;
        ring.bytes[slot] = (uint8_t)byte;
        if (byte == IO_OVERRUN)
            ring.lost[slot / 8] |= 1U << slot % 8;
    }
    nvic_write(NVIC_DISABLE, BOARD_UART_IRQ);
    return true;
}

void io_put(uint8_t byte)
{
    board_uart_put(byte);
}

static int ring_take(void)
{
    if (ring.read == ring.written)
        return IO_NONE;
    unsigned slot = ring.read++ % RING_SIZE;
    bool lost = ring.lost[slot / 8] >> slot % 8 & 1;
    ring.lost[slot / 8] &= ~(1U << slot % 8);
    return lost ? IO_OVERRUN : ring.bytes[slot];
}

int io_poll(void)
{
    irq_state state = irq_lock();
    bool was_full = ring_is_full();
    int byte = ring_take();
    if (was_full)
        uart_start();
    if (was_full || byte == IO_NONE) /* the interrupt may be masked, or long since acknowledged */
        (void)uart_receive();
    if (byte == IO_NONE)
        byte = ring_take();
    irq_unlock(state);
    return byte;
}

int io_get(void)
{
    int byte;
    do {
        irq_state state = irq_lock();
        byte = io_poll();
        if (byte == IO_NONE && !irq_active()) { /* a handler may outrank the UART, and never wake */
            uart_start();                       /* the program may have turned this line off */
            irq_wait();
        }
        irq_unlock(state);
    } while (byte == IO_NONE);
    return byte;
}
