/* From reset to cordon_boot(), and the vector table. Boards use this; firmware has its own. */
#include <string.h>

#include "hal/board.h"
#include "hal/cortex_m/core.h"
#include "hal/cortex_m/mpu.h"
#include "hal/cortex_m/registers.h"
#include "hal/drivers/uart.h"
#include "hal/fatal.h"
#include "hal/irq.h"
#include "hal/memory_map.h"

enum {
    IRQ_COUNT = 64,
};

/* One row of the linker's table: variables with initial values, then those that start as zero. */
struct variables {
    const char *values;
    char *start, *zeros, *end;
};
extern const struct variables cordon_own_variables, cordon_program_variables;

static void load(const struct variables *variables)
{
    memcpy(variables->start, variables->values, (size_t)(variables->zeros - variables->start));
    memset(variables->zeros, 0, (size_t)(variables->end - variables->zeros));
}

void layout_load_globals(void)
{
    load(&cordon_program_variables);
}

__attribute__((used)) _Noreturn void startup(void)
{
#ifdef __ARM_FP
    mmio_set(SCB_CPACR, 0xFU << 20);
    __asm__ volatile("dsb\n isb" : : : "memory");
#endif
#if CORE_IS_MAINLINE
    mmio_set(SCB_CCR, 1U << 4 | 1U << 9); /* trap division by zero; 8-align handlers' stacks */
#endif
    unsigned part = mmio_read(SCB_CPUID) >> 4 & 0xFFF;
    if (part == 0xC23 || part == 0xC24) /* an M3 or M4 would report a wild store too late */
        mmio_set(SCB_ACTLR, 1U << 1);   /* DISDEFWBUF */
    load(&cordon_own_variables);
    layout_load_globals();
    mpu_protect();
    board_init();
    uart_start();
    cordon_boot();
}

WEAK __attribute__((naked)) void board_power_ram(void)
{
    __asm__("bx lr");
}

PUBLIC __attribute__((naked)) void Reset_Handler(void)
{
    __asm__("bl board_power_ram\n bl startup");
}

_Noreturn void core_start_over(addr_t sp, void (*entry)(void))
{
    (void)irq_lock();
    mmio_write(SYST_CSR, 0);
    mmio_write(SCB_ICSR, 1U << 25 | 1U << 27); /* withdraw a pending SysTick or PendSV */
    for (unsigned irq = 0; irq < IRQ_COUNT; irq++)
        if (irq != BOARD_UART_IRQ)
            nvic_write(NVIC_DISABLE, irq);
    __asm__ volatile("msr msp, %0\n msr control, %1\n isb\n cpsie i\n bx %2"
                     :
                     : "r"(sp), "r"(0), "r"(entry));
    __builtin_unreachable();
}

/* No BKPT: without a debugger it faults, and inside a fault it locks the core. */
_Noreturn void fatal_stop(__attribute__((unused)) int status)
{
    (void)irq_lock();
    mmio_write(SYST_CSR, 0);
    nvic_write(NVIC_DISABLE, BOARD_UART_IRQ);
    for (;;)
        irq_wait();
}

__attribute__((naked)) void default_handler(void)
{
    __asm__("ldr r0, =cordon_fault_handler\n bx r0\n .ltorg");
}

/* A program serves an exception by defining its handler. */
#define OVERRIDABLE(name) PUBLIC void name(void) WEAK __attribute__((alias("default_handler")));
#define DECLARE_IRQ(n)    OVERRIDABLE(IRQ##n##_Handler)
#define HANDLER_OF(n)     IRQ##n##_Handler
#define EXPAND(macro, n)  macro(n)
#define LIST_IRQ(n)       (n) == BOARD_UART_IRQ ? serve_uart : HANDLER_OF(n),
/* clang-format off */
#define EACH_IRQ(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31) \
    X(32) X(33) X(34) X(35) X(36) X(37) X(38) X(39) X(40) X(41) X(42) X(43) X(44) X(45) X(46) X(47) \
    X(48) X(49) X(50) X(51) X(52) X(53) X(54) X(55) X(56) X(57) X(58) X(59) X(60) X(61) X(62) X(63)
/* clang-format on */

OVERRIDABLE(NMI_Handler)
OVERRIDABLE(SVC_Handler)
OVERRIDABLE(PendSV_Handler)
EACH_IRQ(DECLARE_IRQ)
PUBLIC void SysTick_Handler(void);

/* The program may have a handler for the UART's number too. It gets what the UART did not raise. */
static void serve_uart(void)
{
    void (*programs)(void) = EXPAND(HANDLER_OF, BOARD_UART_IRQ);
    if (!uart_receive() && programs != default_handler)
        programs();
}

__attribute__((used)) static bool goes_on_after_nmi(void)
{
    enum nmi_outcome outcome = core_serve_nmi();
    if (outcome != NMI_NOT_OURS || NMI_Handler == default_handler)
        return outcome == NMI_SERVED;
    NMI_Handler();
    return true;
}

__attribute__((naked)) static void serve_nmi(void)
{
    __asm__("ldr r0, =goes_on_after_nmi\n ldr r1, =serve_or_trap\n bx r1\n .ltorg");
}

/* The linker puts the initial stack pointer, entry 0, in front. */
PUBLIC __attribute__((section(".vectors"))) void (*const cordon_vectors[])(void) = {
    Reset_Handler,        serve_nmi,
    cordon_fault_handler, cordon_fault_handler,
    cordon_fault_handler, cordon_fault_handler,
    cordon_fault_handler, default_handler,
    default_handler,      default_handler,
    SVC_Handler,          default_handler,
    default_handler,      PendSV_Handler,
    SysTick_Handler,      EACH_IRQ(LIST_IRQ)};
