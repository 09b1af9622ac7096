/* STM32F401RE. QEMU's chip has more of both memories; this keeps to the real one. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 512K
    RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 96K
}
PROVIDE(cordon_stack_size = 16K);
