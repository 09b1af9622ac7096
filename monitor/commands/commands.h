/* The monitor's commands. table.c lists them. */
#pragma once

#include "monitor/shell/monitor.h"

typedef void command(struct call *call);

/* Reads the verb and carries it out. */
void command_obey(struct call *call);

/* A word_source for the editor. */
void command_offer_words(bool is_first_word, void (*offer)(const char *word));

/* For a command that gives a pointer: true if its arguments were sound and it can be named. */
bool command_may_give(struct call *call);

/* Prints and names the pointer, unless the command had a finding. */
void command_give(struct call *call, const void *pointer);

command command_malloc, command_calloc, command_realloc, command_free, command_churn;
command command_arena, command_alloc, command_promote, command_release, command_reset;
command command_read, command_write, command_poke, command_hexdump;
command command_dump, command_blocks, command_where, command_stats, command_leaks, command_check;
command command_top, command_mark, command_tasks, command_config, command_explain, command_lab;
