/* The code memory is RAM that the board's loader fills. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 4M
}
PROVIDE(cordon_stack_size = 1M);
PROVIDE(cordon_heap_size = 1M);
cordon_closed_start = 0;
cordon_closed_end = ORIGIN(RAM);
