/* Reads an allocation trace, in any of the dialects of docs/malloc-lab.md. Keeps no copy of it. */
#pragma once

#include "hal/machine.h"

enum {
    MOST_REQUESTS = 2000000,
    MOST_IDS = 2000000,
    NULL_ID = -1,

    COUNTS_FOR_UTILISATION = 1,
    COUNTS_FOR_THROUGHPUT = 2,
};

struct request {
    char kind; /* 'a', 'r' or 'f' */
    int id;
    bytes_t size;
};

struct trace_reader {
    const char *at, *end;
    unsigned line; /* of the last request, or of the problem */
    const char *problem;
    int64_t last_size;
    int64_t declared; /* how many requests the header says; -1 without one */
    unsigned counts_for;
};

/* Reads the header, if there is one. */
void trace_open(struct trace_reader *reader, const char *text, size_t length);

/* False at the end, or with `problem` set. */
bool trace_next(struct trace_reader *reader, struct request *request);
