/* What C++ needs on a board. Linked only with C++. */
#include <stdarg.h>

#include "hal/machine.h"

int __wrap_vsnprintf(char *to, size_t size, const char *text, va_list arguments);

/* libstdc++ is built for Arm to be silent. These two give it a desktop's messages. */
_Noreturn void throw_out_of_range(const char *text) __asm__("_ZSt20__throw_out_of_rangePKc");
void describe_and_abort(void) __asm__("_ZN9__gnu_cxx27__verbose_terminate_handlerEv");
void set_terminate(void (*handler)(void)) __asm__("_ZSt13set_terminatePFvvE");

PUBLIC _Noreturn void __wrap__ZSt24__throw_out_of_range_fmtPKcz(const char *text, ...)
{
    char message[160];
    va_list arguments;
    va_start(arguments, text);
    (void)__wrap_vsnprintf(message, sizeof message, text, arguments);
    va_end(arguments);
    throw_out_of_range(message);
}

__attribute__((constructor(101))) static void describe_uncaught_exceptions(void)
{
    set_terminate(describe_and_abort);
}

PUBLIC void *__dso_handle;
