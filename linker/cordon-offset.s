/* Assembled before each checked file. Equal values link, and the linker names a file that differs. */
.global cordon_one_shadow_offset
