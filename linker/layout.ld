/* The section layout of every board. The board's memory map comes first.

   RAM:  | stack | shadow | Cordon's variables | the program's variables | heap region |

   The stack is lowest, so a deep one leaves RAM and faults, and never meets the heap. */
ENTRY(Reset_Handler)
EXTERN(cordon_vectors cordon_boot cordon_spare_start cordon_spare_end)

cordon_flash_start = ORIGIN(FLASH);
cordon_flash_end = ORIGIN(FLASH) + LENGTH(FLASH);
cordon_ram_start = ORIGIN(RAM);
cordon_ram_end = ORIGIN(RAM) + LENGTH(RAM);
cordon_stack_start = ORIGIN(RAM);
cordon_stack_end = ORIGIN(RAM) + cordon_stack_size;
cordon_shadow = cordon_stack_end;
cordon_reserved_start = cordon_shadow;

/* After a crash, the shadow of the stack and of the shadow are not needed: they become a stack. */
cordon_crash_stack = (cordon_shadow + cordon_stack_size / 8 + LENGTH(RAM) / 64) & ~7;

PROVIDE(cordon_compiled_offset = cordon_shadow_offset);
cordon_checked = ASSERT(cordon_compiled_offset == cordon_shadow_offset,
    "cordon: the code was compiled for another place of the shadow");

cordon_shadow_end = cordon_shadow + LENGTH(RAM) / 8;
cordon_first_constant = 4096;
cordon_main = 0;

SECTIONS
{
    /* The vectors are padded to fill the null range, so no code or constant lies in it. */
    .vectors : {
        LONG(cordon_stack_end)
        KEEP(*(.vectors))
        . = ORIGIN(VECTORS) ? 1024 : 4096;
    } > VECTORS

    .text (READONLY) : {
        cordon_code_start = .;
        INCLUDE cordon-text.ld
        LONG(cordon_globals_start) LONG(cordon_globals_end)
        cordon_variables_end = .;
        *(.text .text.*)
    } > FLASH

    .rodata (READONLY) : {
        *(.rodata .rodata.* .gcc_except_table*)
        . = ALIGN(4);
        __init_array_start = .;
        KEEP(*(.preinit_array))
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
        __fini_array_end = .;

        cordon_own_variables = .;
        LONG(LOADADDR(.cordon_data)) LONG(ADDR(.cordon_data))
        LONG(ADDR(.cordon_bss)) LONG(cordon_reserved_end)
        cordon_program_variables = .;
        LONG(LOADADDR(.data)) LONG(ADDR(.data))
        LONG(ADDR(.bss)) LONG(cordon_globals_end)
        cordon_code_end = .;
    } > FLASH

    .ARM.exidx : {
        cordon_unwind_start = .;
        *(.ARM.exidx*)
        cordon_unwind_end = .;
    } > FLASH
    __exidx_start = cordon_unwind_start; /* the names that C++ exceptions know it by */
    __exidx_end = cordon_unwind_end;

    .note.gnu.build-id : {
        cordon_image_id_start = . + 16; /* past the note's header */
        KEEP(*(.note.gnu.build-id))
        cordon_image_id_end = .;
    } > FLASH

    .stack_and_shadow (NOLOAD) : { . += cordon_stack_size + LENGTH(RAM) / 8; } > RAM

    .cordon_data : { *libcordon*.a:*(.data .data.*) . = ALIGN(8); } > RAM AT > FLASH
    .cordon_bss (NOLOAD) : {
        *libcordon*.a:*(SORT_BY_ALIGNMENT(.bss*))
        cordon_mailbox_start = .;
        . += MIN(MAX(LENGTH(RAM) / 256, 128), 4096);
        cordon_mailbox_end = .;
        . = ALIGN(8);
        cordon_reserved_end = .;
    } > RAM AT > RAM

    /* The compiler puts a gap after each of the program's globals, but none before the first. So
       they lie together, after one made here, with libc's before and after them. */
    .data : {
        *lib[cgm]*.a:*(.data .data.*)
        . = ALIGN(8);
        cordon_first_gap_start = .;
        . += cordon_descriptions_end > cordon_descriptions_start ? 16 : 0;
        . = ALIGN(cordon_descriptions_end > cordon_descriptions_start ? 32 : 8);
        cordon_first_gap_end = .;
        *(.data .data.*)
        . = ALIGN(8);
    } > RAM AT > FLASH

    /* There is one thread, so its own variables are globals like the others. */
    .tdata : ALIGN_WITH_INPUT {
        KEEP(*(.tdata .tdata.*)) *(.tbss .tbss.*)
        . = ALIGN(8);
    } > RAM AT > FLASH
    cordon_thread_pointer = ADDR(.tdata) - MAX(8, ALIGNOF(.tdata));

    .bss (NOLOAD) : {
        *(EXCLUDE_FILE(*lib[cgm]*.a:*) .bss.*)
        *(.bss .bss.* COMMON .noinit .noinit.*)
        . = ALIGN(8);
        cordon_globals_end = .;
    } > RAM AT > RAM

    cordon_globals_start = ADDR(.data);
    cordon_region_start = cordon_globals_end;
    /* The last granule stays open, as the hooks take it for all that lies above RAM. */
    cordon_region_end = cordon_ram_end - 8;
}

/* Memory that the image leaves unused, where an emulator can load a trace. */
PROVIDE(cordon_spare_start = ALIGN(LOADADDR(.data) + ADDR(.bss) - ADDR(.data), 256));
PROVIDE(cordon_spare_end = cordon_flash_end);

/* Addresses where the bus alone would let a deep stack or a wild pointer pass; the MPU closes them.
   On Armv7-M, their count is a power of two, and flash among them stays open. */
PROVIDE(cordon_closed_start = 0);
PROVIDE(cordon_closed_end = 0);

INCLUDE cordon-settings.ld
