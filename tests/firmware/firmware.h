/* A firmware that knows nothing of Cordon's boards: a UART, and a pre-emptive scheduler. */
#pragma once

#include <stddef.h>

#define REGISTER(address) (*(volatile unsigned *)(address))

void uart_start(void);
void uart_put(char byte);
int uart_get(void); /* -1 if nothing has come */
void uart_print(const char *text);
_Noreturn void halt(int status);

/* Up to two tasks, which never return. */
void task_create(void (*entry)(void), void *stack, size_t size);
const void *task_current(void);
_Noreturn void tasks_run(void);
extern volatile unsigned task_switches;
