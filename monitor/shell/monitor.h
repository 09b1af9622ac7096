/* The monitor's session: it reads lines, and hands each to a command. */
#pragma once

#include "heap/manager.h"
#include "kernel/console/console.h"
#include "monitor/shell/editor.h"
#include "monitor/shell/names.h"

/* What the commands work on. A lab brings its own. */
struct bench {
    struct manager *heap;
    struct names names;
    unsigned commands;
    bool noted_full;
};

/* One command being carried out. It reads all its arguments before it changes anything. */
struct call {
    struct words words;
    char target[WORD_SIZE], verb[WORD_SIZE];
    struct bench *bench;
    site_t site;
    bool quiet, gave_null; /* for `repeat` */
};

struct monitor {
    struct editor editor;
    struct bench bench, *current;
    int (*source)(void);
    /* A board sets these. In firmware, the monitor owns neither the heap nor the program. */
    void (*reset_system)(void);
    void (*run_program)(struct call *call);
    unsigned line_number;
    bool found : 1, had_bad_command : 1, colour_is_set : 1;
    bool line_is_waiting : 1; /* a lab has read it, and it is for the monitor */
    uint8_t program_status;
    addr_t programs_pointers; /* from here up, the stack has those of a program that has stopped */
};
extern struct monitor monitor;

/* Empties the bench. The default heap must have been started. */
void monitor_forget(void);

/* Forgets what makes up the exit status. */
void monitor_begin_session(void);

void monitor_greet(void);
void monitor_prompt(void);

/* Takes what console_read() gave. */
void monitor_feed(int input);

/* Splits `line`, in place, and reads its verb. False if there is nothing to do. */
bool monitor_begin_call(struct call *call, char *line, struct bench *bench);

/* Says what was wrong with the call, if anything. */
void monitor_end_call(struct call *call);

/* Counts what the last command found. */
void monitor_note_findings(void);

_Noreturn void monitor_exit(void);

/* The program of a board's monitor, or NULL. with_program.c or without_program.c is linked. */
extern void (*const monitor_program)(int argc, char **argv);
