/* The System Control Space, which every Cortex-M has at the same addresses. */
#pragma once

#include "hal/mmio.h"

#define SCB_ACTLR    0xE000E008U
#define SYST_CSR     0xE000E010U
#define SYST_RVR     0xE000E014U
#define SYST_CVR     0xE000E018U
#define NVIC_ENABLE  0xE000E100U
#define NVIC_DISABLE 0xE000E180U
#define NVIC_UNPEND  0xE000E280U
#define SCB_CPUID    0xE000ED00U
#define SCB_ICSR     0xE000ED04U
#define SCB_SCR      0xE000ED10U
#define SCB_CCR      0xE000ED14U
#define SCB_SHPR3    0xE000ED20U
#define SCB_CFSR     0xE000ED28U
#define SCB_MMFAR    0xE000ED34U
#define SCB_BFAR     0xE000ED38U
#define SCB_CPACR    0xE000ED88U
#define MPU_TYPE     0xE000ED90U
#define MPU_CTRL     0xE000ED94U
#define MPU_RNR      0xE000ED98U
#define MPU_RBAR     0xE000ED9CU
#define MPU_RASR     0xE000EDA0U /* the limit register, RLAR, on Armv8-M */
#define MPU_MAIR0    0xE000EDC0U
#define FPU_FPCCR    0xE000EF34U

/* Mainline cores (M3 and up) have fault status registers, and trap division by zero. */
#define CORE_IS_MAINLINE (__ARM_ARCH_ISA_THUMB == 2)

/* Writes interrupt `irq`'s bit in a bank such as NVIC_ENABLE. */
static inline void nvic_write(addr_t bank, unsigned irq)
{
    mmio_write(bank + irq / 32 * 4, 1U << irq % 32);
}
