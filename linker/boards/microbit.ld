/* nRF51822 QFAA */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 16K
}
PROVIDE(cordon_stack_size = 3K);
