/* An ordinary linker script. Cordon adds one line to it. */
ENTRY(Reset_Handler)
SECTIONS
{
    .vectors : { KEEP(*(.vectors)) . = 256; } > FLASH
    INCLUDE cordon.ld
    .text : { *(.text* .rodata*) } > FLASH
    .init_array : ALIGN(4) {
        constructors_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        constructors_end = .;
    } > FLASH
    .data : ALIGN(4) { data_start = .; *(.data*) . = ALIGN(4); } > RAM AT > FLASH
    .bss : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } > RAM
    /DISCARD/ : { *(.fini_array*) }
    data_values = LOADADDR(.data);
    PROVIDE(stack_top = ORIGIN(RAM) + LENGTH(RAM));
}
