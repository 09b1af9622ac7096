/* The `io` capability over a board's UART: polled output, and input by interrupt into a ring. */
#pragma once

/* Call after board_init(). */
void uart_start(void);

/* The receive interrupt's handler. */
void uart_receive(void);
