/* For firmware whose linker script says where Cordon goes, in place of `cordon setup`. Put
   `INCLUDE cordon.ld` inside SECTIONS, straight after the section that holds the vector table. The
   memories must be called FLASH and RAM; REGION_ALIAS gives others those names. */

.cordon_text (READONLY) : {
    INCLUDE cordon-text.ld
    LONG(cordon_globals_start) LONG(cordon_globals_end)
    cordon_variables_end = .;
} > FLASH
.cordon_unwind : ALIGN(4) { cordon_unwind_start = .; *(.ARM.exidx*) cordon_unwind_end = .; } > FLASH
.note.gnu.build-id : { KEEP(*(.note.gnu.build-id)) } > FLASH

cordon_shadow_size = LENGTH(RAM) / 8;
.cordon_shadow (NOLOAD) : { INCLUDE cordon-reserved.ld } > RAM

cordon_ram_start = ORIGIN(RAM);
cordon_ram_end = ORIGIN(RAM) + LENGTH(RAM);
cordon_code_start = ORIGIN(FLASH);
cordon_code_end = ORIGIN(FLASH) + LENGTH(FLASH);
PROVIDE(cordon_globals_end = MAX(ADDR(.bss) + SIZEOF(.bss), ADDR(.data) + SIZEOF(.data)));
PROVIDE(cordon_stack_start = cordon_globals_end);
PROVIDE(cordon_stack_end = cordon_ram_end);
/* Constants may lie in the null range if more than a vector table comes first. */
cordon_first_constant = ADDR(.cordon_text) - ORIGIN(FLASH) > 1024 ? ORIGIN(FLASH) + 256 : cordon_runtime_end;

INCLUDE cordon-firmware.ld

cordon_checked = ASSERT(cordon_shadow == ORIGIN(RAM),
    "cordon: INCLUDE cordon.ld must come before every other section in RAM");
