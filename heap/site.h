/* A site is who made a call: a place in the code, a command of the monitor, or nobody known.
 * A place in the code may also say which task was there. */
#pragma once

#include "hal/memory_map.h"

enum site_kind {
    SITE_NONE,
    SITE_CODE,
    SITE_COMMAND,
};

/* One word, as every block keeps two. Only the functions below look inside. */
typedef struct {
    unsigned word;
} site_t;

/* Commands are numbered from the address of the core's own registers, where no code can be. */
#define FIRST_COMMAND_SITE 0xE0000000U
#define MOST_COMMAND_SITES (1U << 24)

/* Above those, a site is a task's number and 20 bits that count halfwords of the code. */
#define FIRST_TASK_SITE 0xF0000000U
enum {
    TASK_SITE_BITS = 20,
    TASK_NUMBERS = 255 /* the last would be an exception's return code */
};

#define NO_SITE ((site_t){0})

/* The caller of the function that this stands in. */
#define CALLER site_in_code(address_of(__builtin_return_address(0)))

static inline site_t site_in_code(addr_t return_address)
{
    return (site_t){return_address};
}

/* As if the instruction at `address` had been a call: of 2 bytes, plus 1 that marks Thumb code. */
static inline site_t site_of_instruction(addr_t address)
{
    return site_in_code(address + 3);
}

static inline site_t site_of_command(unsigned number)
{
    return (site_t){FIRST_COMMAND_SITE + number % MOST_COMMAND_SITES};
}

static inline enum site_kind site_kind(site_t site)
{
    if (site.word - FIRST_COMMAND_SITE < MOST_COMMAND_SITES)
        return SITE_COMMAND;
    return site.word ? SITE_CODE : SITE_NONE;
}

/* The same site with a task's number, which is not 0; unchanged if there is no room to say it. */
site_t site_with_task(site_t site, unsigned task);

/* That number, or 0. */
unsigned site_task(site_t site);

addr_t site_return_address(site_t site);

/* An address inside the instruction that a site in the code stands for. */
static inline addr_t site_instruction(site_t site)
{
    return site_return_address(site) - 3;
}

/* Whether it is in the code of Cordon or of the C library; or in the rest, the program's. */
static inline bool site_is_in_runtime(site_t site)
{
    return is_runtime_code(site_return_address(site));
}

static inline bool site_is_in_program(site_t site)
{
    return is_code(site_return_address(site)) && !site_is_in_runtime(site);
}

static inline unsigned site_command(site_t site)
{
    return site.word - FIRST_COMMAND_SITE;
}

/* Differs between any two sites: for checksums, hash tables and comparing. */
static inline unsigned site_key(site_t site)
{
    return site.word;
}

/* Gives the `depth` callers of the call from `site` that is now running, padded with NO_SITE. */
typedef void caller_finder(site_t site, site_t *callers, unsigned depth);
