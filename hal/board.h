/* What a board's C file provides. docs/porting.md describes one. */
#pragma once

#include "hal/io.h"

/* The build defines BOARD_UART_IRQ, from the board's description. */

/* Runs first, before any RAM is used, so it is written without a stack. Optional. */
void board_power_ram(void);

/* Clocks, pins, the UART with its receive interrupt, and the timer if there is one. */
void board_init(void);

/* Waits for room, then sends. */
void board_uart_put(uint8_t byte);

/* The next byte, IO_NONE or IO_OVERRUN. Also clears the interrupt's cause. */
int board_uart_poll(void);
