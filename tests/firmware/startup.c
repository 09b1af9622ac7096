/* Reset, the vector table and the UART, for mps2-an385 and microbit. */
#include <cordon.h>
#include <string.h>

#include "firmware.h"

extern char data_values[], data_start[], bss_start[], bss_end[], stack_top[];
extern void (*const constructors_start[])(void), (*const constructors_end[])(void);
int main(void);
__attribute__((weak)) void SVC_Handler(void), PendSV_Handler(void), timer_handler(void);

/* Optional: with it, a fault is reported like any other finding. */
#if !defined FAULT_HANDLER && defined __CORDON__
#define FAULT_HANDLER cordon_fault_handler
#elif !defined FAULT_HANDLER
#define FAULT_HANDLER 0
#endif

/* This is checked code too. It runs before Cordon has started, so nothing that it does counts. */
void Reset_Handler(void)
{
    memcpy(data_start, data_values, bss_start - data_start);
    for (volatile char *byte = bss_start; byte < bss_end; byte++)
        *byte = 0;
#ifndef NO_CONSTRUCTORS
    for (void (*const *constructor)(void) = constructors_start; constructor < constructors_end;)
        (*constructor++)();
#endif
    halt(main());
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {stack_top,
                                                                           Reset_Handler,
                                                                           [3] = FAULT_HANDLER,
                                                                           [11] = SVC_Handler,
                                                                           [14] = PendSV_Handler,
                                                                           timer_handler,
                                                                           [16 + 8] =
                                                                               timer_handler};

#ifdef __ARM_ARCH_6M__
void uart_start(void)
{
    REGISTER(0x40002500) = 4;
    REGISTER(0x40002008) = REGISTER(0x40002000) = 1;
}

void uart_put(char byte)
{
    REGISTER(0x4000211C) = 0;
    REGISTER(0x4000251C) = byte;
    while (!REGISTER(0x4000211C)) {
    }
}

int uart_get(void)
{
    if (!REGISTER(0x40002108))
        return -1;
    REGISTER(0x40002108) = 0;
    return REGISTER(0x40002518) & 0xFF;
}
#else
void uart_start(void)
{
    REGISTER(0x40004010) = 217;
    REGISTER(0x40004008) = 3;
}

void uart_put(char byte)
{
    while (REGISTER(0x40004004) & 1) {
    }
    REGISTER(0x40004000) = byte;
}

int uart_get(void)
{
    return REGISTER(0x40004004) & 2 ? (int)(REGISTER(0x40004000) & 0xFF) : -1;
}
#endif

void uart_print(const char *text)
{
    while (*text)
        uart_put(*text++);
}

void halt(int status)
{
    __asm__ volatile("cpsid i");
    uart_print("exit status ");
    for (int unit = status > 99 ? 100 : status > 9 ? 10 : 1; unit; unit /= 10)
        uart_put((char)('0' + status / unit % 10));
    uart_put('\n');
    for (REGISTER(0xE000E010) = 0, REGISTER(0xE000E180) = ~0U;;)
        __asm__ volatile("wfi");
}
