/* The `io` capability over a board's UART: polled output, and input by interrupt into a ring. */
#pragma once

#include <stdbool.h>

/* Call after board_init(). */
void uart_start(void);

/* The receive interrupt's handler. False if the UART had nothing, so the cause lay elsewhere. */
bool uart_receive(void);
