/* Code runs from the ITCM. The RAM is the start of the DDR, which has room for large traces. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    RAM (rw)   : ORIGIN = 0x60000000, LENGTH = 64M
}
PROVIDE(cordon_stack_size = 1M);
PROVIDE(cordon_heap_size = 1M);
cordon_spare_start = ORIGIN(RAM) + LENGTH(RAM);
cordon_spare_end = cordon_spare_start + 128M;
cordon_closed_start = cordon_spare_end;
cordon_closed_end = 0xE0000000;
