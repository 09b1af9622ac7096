/* What the formatters, the editor and the UART expect from the rest of the machine. */
#include "stand_ins.h"

#include "kernel/ports/port.h"
#include "kernel/report/verdict.h"

struct verdict verdict;
struct mock_access mock_writes[64];
unsigned mock_write_count;
unsigned (*mock_read)(addr_t address);

bool port_is_checking(void)
{
    return true;
}

bool keep_going_will_undo(addr_t end)
{
    (void)end;
    return false;
}

unsigned mmio_read(addr_t address)
{
    return mock_read ? mock_read(address) : 0;
}

void mmio_write(addr_t address, unsigned value)
{
    if (mock_write_count < COUNT(mock_writes))
        mock_writes[mock_write_count++] = (struct mock_access){address, value};
}

int mock_write_index(addr_t address, unsigned value)
{
    for (unsigned i = 0; i < mock_write_count; i++)
        if (mock_writes[i].address == address && mock_writes[i].value == value)
            return (int)i;
    return -1;
}

int (*mock_uart_poll)(void);

int board_uart_poll(void)
{
    return mock_uart_poll();
}

void board_uart_put(uint8_t byte)
{
    (void)byte;
}
