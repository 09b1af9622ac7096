/* The contents of the section that holds the code of Cordon and of the libraries. It lies apart from
   the program's, so that a report can leave these frames out. The QEMU plugin treats the first two
   ranges in ways of their own. */
cordon_runtime_start = .;
cordon_strings_start = .;
*lib[cg]*.a:lib*_a-st[rp][cln]*.o(.text .text.*) *lib[cg]*.a:lib*_a-memchr*.o(.text .text.*)
*libcordon*.a:string.o(.text .text.*)
cordon_strings_end = .;
cordon_arithmetic_start = .;
*/libm.a:*(.text .text.*)
*/libgcc.a:*[sd]f*.o(.text .text.*) */libgcc.a:*div*.o(.text .text.*)
*/libgcc.a:*mod*.o(.text .text.*) */libgcc.a:*[sd]i[23].o(.text .text.*)
*/libgcc.a:*[sd]c3.o(.text .text.*) */libgcc.a:*lcmp.o(.text .text.*)
cordon_arithmetic_end = .;
*libcordon*.a:*(.text .text.*)
*lib[cg]*.a:lib*_a-*(.text .text.*)
*/libgcc.a:*(.text .text.*)
cordon_cxx_start = .;
*/libstdc++*.a:*(.text .text.*)
cordon_cxx_end = .;
*/boards/*/cxx.o(.text .text.*)
cordon_runtime_end = .;

/* The compiler's descriptions of globals and array indexings are never written. */
. = ALIGN(8);
cordon_descriptions_start = .;
*(.data..LASAN0)
cordon_descriptions_end = .;
*(.data..LASAN* .data..Lubsan* .ARM.extab*)

/* A start and an end follow for each stretch of variables. */
. = ALIGN(4);
cordon_variables_start = .;
