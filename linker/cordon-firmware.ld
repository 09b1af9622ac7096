/* What firmware's symbols have in common, whether cordon.ld or `cordon setup` has placed its sections. */
cordon_reserved_start = cordon_shadow;
cordon_globals_start = cordon_reserved_end;
cordon_mailbox_start = 0;
cordon_mailbox_end = 0;
cordon_image_id_start = ADDR(.note.gnu.build-id) + 16; /* past the note's header */
cordon_image_id_end = ADDR(.note.gnu.build-id) + SIZEOF(.note.gnu.build-id);
cordon_main = DEFINED(main) ? main : 0;

/* C++ exceptions look for the index under these names, which the firmware's script has too. */
__wrap___exidx_start = cordon_unwind_start;
__wrap___exidx_end = cordon_unwind_end;

INCLUDE cordon-settings.ld

/* The compiler has the shadow's place built into each function that guards its locals. */
cordon_checked = ASSERT((DEFINED(cordon_one_shadow_offset) ? cordon_one_shadow_offset : cordon_shadow_offset) == cordon_shadow_offset,
    "cordon: the code was compiled for another place of the shadow; build all of it with the specs of `cordon setup`, or with -fasan-shadow-offset=N, where N is 7/8 of RAM's start");
