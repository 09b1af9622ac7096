/* Settings made at link time. Change one with -Wl,--defsym=NAME=VALUE. */
PROVIDE(cordon_heap_size = 0);           /* 0: the whole region */
PROVIDE(cordon_quarantine = 0x80000000); /* this value: a quarter of the heap's limit */
PROVIDE(cordon_frames = 1);              /* frames kept for each allocation and free */
PROVIDE(cordon_leaks = 1);               /* at exit: 0 none, 1 lost, 2 all */
PROVIDE(cordon_keep_going = 0);
PROVIDE(cordon_checks = 0); /* what the code was compiled with: 0 all, 1 writes, 2 heap */
PROVIDE(cordon_null_size = 4096); /* 0: the firmware reads its flash from address 0 on purpose */
PROVIDE(cordon_hosted = 0); /* 1: the `cordon` command gives main() its arguments */
PROVIDE(cordon_emulated = 0);       /* 1: it runs in QEMU, where waiting need take no time */
PROVIDE(cordon_epoch = 1735689600); /* where time() starts: 1 January 2025 */
PROVIDE(cordon_wide_guards = 0); /* 1: blocks get more guard bytes, if the region has room */
PROVIDE(cordon_run_for = 0); /* 1: the fuse is how the program is meant to end */
PROVIDE(cordon_asks_host = 0); /* 1: that command says whether each finding is suppressed */
PROVIDE(cordon_stack_guards = 1); /* 0: the code was compiled without guards round its locals */
PROVIDE(cordon_step_ns = 1); /* these four make the fuse */
PROVIDE(cordon_systick_hz = 0);
PROVIDE(cordon_max_steps_low = 0);
PROVIDE(cordon_max_steps_high = 0);
PROVIDE(cordon_most_events = 2000000); /* of a timeline */
PROVIDE(cordon_record = 0); /* 1: every allocation and free is told to that command */

/* Firmware links the fault handler only by naming it in its vector table. */
cordon_has_fault_handler = DEFINED(cordon_fault_handler);
cordon_fault_address = DEFINED(cordon_fault_handler) ? cordon_fault_handler : 0;

cordon_checked = ASSERT(cordon_quarantine <= 0x80000000, "cordon: the quarantine's budget cannot be negative");
cordon_checked = ASSERT(cordon_frames >= 1 && cordon_frames <= 16, "cordon: cordon_frames must be 1 to 16");

/* The unwinding tables name these, but only a C++ exception needs them, and then brings its own.
   The names alone would link libgcc's whole unwinder. */
__wrap___aeabi_unwind_cpp_pr0 = 0;
__wrap___aeabi_unwind_cpp_pr1 = 0;

cordon_null_start = 0;
cordon_null_end = MIN(MIN(cordon_null_size, 4096), ABSOLUTE(cordon_first_constant));

/* The shadow has one byte for each 8 of RAM. */
cordon_shadow_offset = cordon_shadow - cordon_ram_start / 8;
cordon_granules = (cordon_ram_end - cordon_ram_start) / 8;
cordon_granule_bits = LOG2CEIL(cordon_granules);
