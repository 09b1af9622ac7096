/* A lab is a lesson and a workshop.
 *
 * The workshop is a small world in pages of its own, with commands. The lesson is a script of
 * those commands, so everything that it shows is computed, and a student can type the same ones.
 * In a lesson, "# " starts a remark, and an empty line ends a step. */
#pragma once

#include "heap/span.h"
#include "monitor/shell/monitor.h"

struct workshop {
    bytes_t size; /* of its state */
    /* `state` is zeros, and poisoned. Sets the bench's heap, if it has one. */
    void (*start)(void *state, struct bench *bench);
    void (*obey)(void *state, struct call *call);
    void (*show)(void *state);
    void (*stop)(void *state); /* may be NULL */
    const char *commands;      /* for `help` */
};

struct lab {
    const char *name, *question;
    const struct workshop *workshop; /* NULL if this image lacks the lab: the lesson says why */
    const char *lesson;
};

extern const struct lab use_after_free_lab, double_free_lab, overflow_lab, churn_lab, leak_lab,
    uninitialised_lab, fragmentation_lab, arena_lab, refcount_lab, minor_lab, link_lab;

/* tasks_lab.c or no_tasks_lab.c is linked. */
extern const struct lab tasks_lab;
#define TASKS_QUESTION "Who owns a block that passes between tasks?"

void lab_offer_names(void (*offer)(const char *word));

/* Takes the next word if it is `verb`. */
bool lab_hears(struct call *call, const char *verb);

/* Ends a call that no command of the workshop matched. */
void lab_unknown_command(struct call *call);

/* Says why a change was not made. That is an answer, not a bad command. Always false. */
__attribute__((format(printf, 1, 2))) bool lab_refuse(const char *text, ...);

/* A lab's objects keep their name, a capital letter, in their last word. */
char lab_name_of(const struct block *block);
addr_t lab_find_object(struct manager *manager, char name);

/* Makes `memory` a span of `heap`, and that the bench's. Returns the space that is left for it. */
struct range lab_space_for(struct bench *bench, struct manager *heap, struct range memory);

/* A range of a workshop's state. */
#define RANGE_OF(array) ((struct range){address_of(array), address_of(array) + sizeof(array)})
