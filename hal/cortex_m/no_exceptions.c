/* The unwinding tables name these, but only C++ exceptions would call them. Without these
 * stand-ins, libgcc's whole unwinder is linked. They are an archive of their own, which C++ puts
 * libgcc before. */
#include "hal/machine.h"

PUBLIC WEAK void __aeabi_unwind_cpp_pr0(void)
{
}
PUBLIC void __aeabi_unwind_cpp_pr1(void) WEAK __attribute__((alias("__aeabi_unwind_cpp_pr0")));
