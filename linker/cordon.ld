/* For firmware with a linker script of its own. Put `INCLUDE cordon.ld` inside SECTIONS, straight
   after the section that holds the vector table. The memories must be called FLASH and RAM;
   REGION_ALIAS gives others those names. */

/* Apart from the program's code, so that a report can leave these frames out. */
.cordon_text (READONLY) : {
    cordon_runtime_start = .;
    *libcordon*.a:*(.text .text.*)
    *libc*.a:lib*_a-*(.text .text.*)
    *libg*.a:lib*_a-*(.text .text.*)
    *libgcc.a:*(.text .text.*)
    cordon_runtime_end = .;
    . = ALIGN(8);
    cordon_descriptions_start = .;
    *(.data..LASAN0)
    cordon_descriptions_end = .;
    *(.data..LASAN* .data..Lubsan* .ARM.extab*)
} > FLASH

.cordon_unwind : { *(.ARM.exidx*) } > FLASH

/* First in RAM: a hook takes all that lies below RAM for its start, which is never usable. */
.cordon_shadow (NOLOAD) : {
    cordon_shadow = .;
    . += MAX(LENGTH(RAM) / 8, 256);
    . = ALIGN(8);
    cordon_crash_stack = .;
    cordon_stack_floor = .;
    . += 8;
    cordon_reserved_end = .;
} > RAM

cordon_ram_start = ORIGIN(RAM);
cordon_ram_end = ORIGIN(RAM) + LENGTH(RAM);
cordon_reserved_start = cordon_shadow;
cordon_code_start = ORIGIN(FLASH);
cordon_code_end = ORIGIN(FLASH) + LENGTH(FLASH);
cordon_unwind_start = ADDR(.cordon_unwind);
cordon_unwind_end = ADDR(.cordon_unwind) + SIZEOF(.cordon_unwind);
cordon_mailbox_start = 0;
cordon_mailbox_end = 0;
cordon_image_id_start = 0;
cordon_image_id_end = 0;

cordon_main = DEFINED(main) ? main : 0;

/* The roots of a leak scan. */
cordon_globals_start = cordon_reserved_end;
PROVIDE(cordon_globals_end = MAX(ADDR(.bss) + SIZEOF(.bss), ADDR(.data) + SIZEOF(.data)));
PROVIDE(cordon_stack_start = cordon_globals_end);
PROVIDE(cordon_stack_end = cordon_ram_end);

INCLUDE cordon-settings.ld

/* The compiler has the shadow's place built into each function that guards its locals. */
PROVIDE(cordon_compiled_offset = 0x1c000000);
cordon_checked = ASSERT(cordon_shadow == ORIGIN(RAM),
    "cordon: INCLUDE cordon.ld must come before every other section in RAM");
cordon_checked = ASSERT(cordon_shadow_offset == cordon_compiled_offset,
    "cordon: RAM does not start at 0x20000000: with N as 7/8 of its start, compile with -fasan-shadow-offset=N and link with -Wl,--defsym=cordon_compiled_offset=N");
