ENTRY(reset)
SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text* .rodata* .ARM.extab*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(8) { data_start = .; *(.data*) . = ALIGN(8); } > RAM AT > FLASH
    .bss : { bss_start = .; *(.bss* COMMON) . = ALIGN(8); bss_end = .; } > RAM
    data_values = LOADADDR(.data);
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
