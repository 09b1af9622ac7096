/* BBC micro:bit v1: an nRF51822, a Cortex-M0 at 16 MHz. */
#include "hal/board.h"
#include "hal/mmio.h"
#include "hal/time.h"

enum {
    CRYSTAL_START = 0x40000000,
    CRYSTAL_STARTED = 0x40000100,
    GPIO_OUTSET = 0x50000508,
    GPIO_PIN_CNF = 0x50000700,
    TX_PIN = 24,
    RX_PIN = 25,

    UART_STARTRX = 0x40002000,
    UART_STARTTX = 0x40002008,
    UART_RXDRDY = 0x40002108,
    UART_TXDRDY = 0x4000211C,
    UART_ERROR = 0x40002124,
    UART_INTENSET = 0x40002304,
    UART_ERRORSRC = 0x40002480,
    UART_ENABLE = 0x40002500,
    UART_PSELTXD = 0x4000250C,
    UART_PSELRXD = 0x40002514,
    UART_RXD = 0x40002518,
    UART_TXD = 0x4000251C,
    UART_BAUDRATE = 0x40002524,
    UART_CONFIG = 0x4000256C,
    UART_FIFO_DEPTH = 6,

    TIMER_START = 0x40008000,
    TIMER_STOP = 0x40008004,
    TIMER_CAPTURE0 = 0x40008040,
    TIMER_MODE = 0x40008504,
    TIMER_BITMODE = 0x40008508,
    TIMER_PRESCALER = 0x40008510,
    TIMER_CC0 = 0x40008540,
    TIMER_CC1 = 0x40008544,
    CLOCK_HZ = 16000000,

    SLOW_CLOCK_START = 0x40000008,
    SLOW_CLOCK_SOURCE = 0x40000518,
    RTC_START = 0x4000B000,
    RTC_COUNTER = 0x4000B504,
    RTC_PRESCALER = 0x4000B508,
    RTC_HZ = 8,
};

#ifdef __arm__
/* Anomaly 16: some revisions start with RAM blocks off. Sets both bits of RAMON and RAMONB. */
__attribute__((naked)) void board_power_ram(void)
{
    __asm__(".syntax unified\n ldr r0, =0x40000524\n movs r1, #3\n"
            "ldr r2, [r0]\n orrs r2, r1\n str r2, [r0]\n"
            "ldr r2, [r0, #0x30]\n orrs r2, r1\n str r2, [r0, #0x30]\n"
            "bx lr\n .ltorg");
}
#endif

/* Anomaly 26: early chips need their peripherals powered by hand. */
static void power_peripherals(void)
{
    if ((mmio_read(0xF0000FE0) & 0xFF) != 1)
        return;
    unsigned revision = mmio_read(0xF0000FE8) >> 4 & 0xF;
    if (revision == 0 || revision == 1 || revision == 3) {
        mmio_write(0x40000504, 0xC007FFDF);
        mmio_write(0x40006C18, 0x8000);
    }
}

static void start_uart(void)
{
    mmio_write(GPIO_OUTSET, 1U << TX_PIN);
    mmio_write(GPIO_PIN_CNF + 4 * TX_PIN, 3);   /* output */
    mmio_write(GPIO_PIN_CNF + 4 * RX_PIN, 0xC); /* input, pulled up */
    mmio_write(UART_PSELTXD, TX_PIN);
    mmio_write(UART_PSELRXD, RX_PIN);
    mmio_write(UART_BAUDRATE, 0x01D7E000); /* 115200 */
    mmio_write(UART_CONFIG, 0);
    mmio_write(UART_ENABLE, 4);
    mmio_write(UART_STARTTX, 1);
    mmio_write(UART_STARTRX, 1);
    mmio_write(UART_INTENSET, 1U << 2 | 1U << 9); /* RXDRDY, ERROR */
}

void board_init(void)
{
    /* QEMU has no identification registers. It is told by a crystal event that cannot be cleared.
     */
    mmio_write(CRYSTAL_STARTED, 0);
    if (!mmio_read(CRYSTAL_STARTED))
        power_peripherals();
    mmio_write(CRYSTAL_START, 1); /* the RC oscillator is too loose for a baud rate */
    while (!mmio_read(CRYSTAL_STARTED)) {
    }
    start_uart();

    mmio_write(TIMER_MODE, 0);
    mmio_write(TIMER_BITMODE, 3); /* 32 bits */
    mmio_write(TIMER_PRESCALER, 0);
    mmio_write(TIMER_CC1, CLOCK_HZ / 1000); /* an early event makes QEMU deliver held input */
    mmio_write(TIMER_START, 1);

    mmio_write(SLOW_CLOCK_SOURCE, 2); /* 32,768 Hz, made from the crystal */
    mmio_write(SLOW_CLOCK_START, 1);
    mmio_write(RTC_PRESCALER, 32768 / RTC_HZ - 1);
    mmio_write(RTC_START, 1);
}

void board_uart_put(uint8_t byte)
{
    mmio_write(UART_TXDRDY, 0);
    mmio_write(UART_TXD, byte);
    while (!mmio_read(UART_TXDRDY)) {
    }
}

static int receive(void)
{
    if (!mmio_read(UART_RXDRDY))
        return IO_NONE; /* reading an empty RXD would stop the UART */
    mmio_write(UART_RXDRDY, 0);
    return (int)(mmio_read(UART_RXD) & 0xFF);
}

int board_uart_poll(void)
{
    if (!mmio_read(UART_ERROR))
        return receive();
    mmio_write(UART_ERROR, 0);
    mmio_write(UART_ERRORSRC, mmio_read(UART_ERRORSRC));
    for (int i = 0; i < UART_FIFO_DEPTH; i++) /* the gap is somewhere among the waiting bytes */
        (void)receive();
    return IO_OVERRUN;
}

unsigned time_ticks(void)
{
    mmio_write(TIMER_CAPTURE0, 1);
    return mmio_read(TIMER_CC0);
}

void time_align(void)
{
    mmio_write(TIMER_STOP, 1);
    mmio_write(TIMER_START, 1);
}

unsigned time_ticks_per_second(void)
{
    return CLOCK_HZ;
}

unsigned time_seconds(void)
{
    return mmio_read(RTC_COUNTER) / RTC_HZ;
}
