/* What a finding does to a run: it is reported, and ends the run unless that was told to go on. */
#pragma once

#include "heap/finding.h"
#include "kernel/report/backtrace.h"

enum {
    STATUS_FINDING = 99,
    STATUS_FUSE = 124,
    STATUS_FAILED = 125,
};

struct verdict {
    unsigned findings, suppressed;
    bool reporting;
    bool has_just_suppressed;   /* the latest finding was silenced, so its access may go ahead */
    bool is_scanning_unasked;   /* such a leak scan repeats no earlier report */
    uint8_t silenced;           /* as in a task, for code outside every task */
    site_t command;             /* of the monitor: what a trap outside the program is put down to */
    void (*on_end)(int status); /* if it is NULL or returns, the machine stops */
    const struct registers *stopped; /* the program's, if it ends before main() has returned */
};
extern struct verdict verdict;

/* Reports and counts a finding, and returns. False if the `cordon` command has suppressed it. */
bool verdict_add(struct finding *finding, struct backtrace *backtrace);

/* After a finding under --keep-going: true if it ends the running task, and not the run. */
bool verdict_ends_task(void);

/* After a finding that the code cannot go on from: ends the run, or under --keep-going its task. */
_Noreturn void verdict_end_at_fault(bool was_in_task);

/* Whether the running code is between cordon_suppress_begin() and its end. */
bool verdict_is_silenced(void);

/* Firmware's main stack usually lies above Cordon's variables, so an overflow goes through them. */
void verdict_forget_what_the_stack_overran(void);

/* Ends the run with `status`, or with STATUS_FINDING if there was one. */
_Noreturn void verdict_end(int status);

/* Ends the run with STATUS_FAILED, because Cordon cannot do its job. */
_Noreturn void verdict_refuse(const char *why);
