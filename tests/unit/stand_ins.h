#pragma once

#include "harness.h"

/* Mock registers: writes are logged, and reads are answered by `mock_read`. */
struct mock_access {
    addr_t address;
    unsigned value;
};
extern struct mock_access mock_writes[];
extern unsigned mock_write_count;
extern unsigned (*mock_read)(addr_t address);

/* Where in the log that write is, or -1. */
int mock_write_index(addr_t address, unsigned value);

extern int (*mock_uart_poll)(void);
