/* Settings made at link time. Change one with -Wl,--defsym=NAME=VALUE. */
PROVIDE(cordon_heap_size = 0);           /* 0: the whole region */
PROVIDE(cordon_quarantine = 0x80000000); /* this value: a quarter of the heap's limit */
PROVIDE(cordon_frames = 1);              /* frames kept for each allocation and free */
PROVIDE(cordon_leaks = 1);               /* at exit: 0 none, 1 lost, 2 all */
PROVIDE(cordon_keep_going = 0);
PROVIDE(cordon_hosted = 0); /* 1: the `cordon` command gives main() its arguments */
PROVIDE(cordon_emulated = 0);       /* 1: it runs in QEMU, where waiting need take no time */
PROVIDE(cordon_epoch = 1735689600); /* where time() starts: 1 January 2025 */
PROVIDE(cordon_record = 0); /* 1: every allocation and free is told to that command */

/* Firmware links the fault handler only by naming it in its vector table. */
cordon_has_fault_handler = DEFINED(cordon_fault_handler);

cordon_checked = ASSERT(cordon_quarantine <= 0x80000000, "cordon: the quarantine's budget cannot be negative");
cordon_checked = ASSERT(cordon_frames >= 1 && cordon_frames <= 16, "cordon: cordon_frames must be 1 to 16");

/* The shadow has one byte for each 8 of RAM. A hook masks an address down to the smallest power
   of two that spans the RAM. */
cordon_shadow_offset = cordon_shadow - cordon_ram_start / 8;
cordon_shadow_mask = (1 << LOG2CEIL(cordon_ram_end - cordon_ram_start)) / 8 - 1;
cordon_checked = ASSERT((cordon_ram_start & (cordon_shadow_mask * 8 + 7)) == 0,
       "cordon: RAM must start at a multiple of its size, rounded up to a power of two");
