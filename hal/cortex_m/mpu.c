#include "hal/cortex_m/mpu.h"

#include "hal/cortex_m/registers.h"
#include "hal/memory_map.h"

#if CORE_IS_MAINLINE

static void set_region(unsigned number, unsigned base, unsigned attributes)
{
    mmio_write(MPU_RNR, number);
    mmio_write(MPU_RBAR, base);
    mmio_write(MPU_RASR, attributes | 1);
}

#if __ARM_ARCH >= 8
/* Armv8-M has no "no access" setting, but an address in two regions faults. */
static void set_regions(struct range flash, struct range closed)
{
    enum {
        READ_ONLY = 3 << 1
    };
    mmio_write(MPU_MAIR0, 0xAA); /* normal memory */
    set_region(0, flash.start | READ_ONLY, flash.end - 32);
    set_region(1, READ_ONLY, NULL_ZONE - 32);
    set_region(2, READ_ONLY, NULL_ZONE - 32);
    for (unsigned number = 3; number <= 4 && closed.end != closed.start; number++)
        set_region(number, closed.start | READ_ONLY, closed.end - 32);
}
#else
static unsigned size_field(bytes_t size)
{
    return (unsigned)(31 - __builtin_clz(size - 1)) << 1;
}

static void set_regions(struct range flash, struct range closed)
{
    enum {
        READ_ONLY_CACHED = 6 << 24 | 1 << 17,
        NO_ACCESS = 1 << 28,
    };
    if (closed.end != closed.start) /* where regions overlap, the highest number wins */
        set_region(0, closed.start, NO_ACCESS | size_field(closed.end - closed.start));
    set_region(1, flash.start, READ_ONLY_CACHED | size_field(flash.end - flash.start));
    set_region(2, 0, NO_ACCESS | size_field(NULL_ZONE));
}
#endif

void mpu_protect(void)
{
    if (mmio_read(MPU_TYPE) == 0)
        return;
    struct range closed = {linker_value(cordon_closed_start), linker_value(cordon_closed_end)};
    set_regions(layout_flash(), closed);
    mmio_write(MPU_CTRL, 5); /* on, with the default map elsewhere */
    __asm__ volatile("dsb\n isb" : : : "memory");
}

#else

void mpu_protect(void)
{
}

#endif
