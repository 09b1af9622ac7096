/* The contents of firmware's first section in RAM. A hook takes all that lies below RAM for its
   start, which is thus never usable. Start-up code does not clear any of this. */
cordon_shadow = .;
. += MAX(cordon_shadow_size, 256);
. = ALIGN(8);
cordon_shadow_end = .;
cordon_crash_stack = .;
cordon_stack_floor = .;
. += 8;
cordon_kept_report = .;
. += 504;
cordon_reserved_end = .;
