#include "monitor/labs/lab.h"

#include <ctype.h>
#include <string.h>

#include "hal/mem.h"
#include "heap/shadow/shadow.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"
#include "monitor/commands/commands.h"

static const struct lab *const catalogue[] = {
    &use_after_free_lab, &double_free_lab,   &overflow_lab,      &churn_lab,
    &leak_lab,           &uninitialised_lab, &fragmentation_lab, &arena_lab,
    &refcount_lab,       &minor_lab,         &tasks_lab,         &link_lab,
};

struct room {
    const struct lab *lab;
    struct bench bench;
    _Alignas(8) char state[];
};

static struct room *room; /* kept between a student's own commands */

static bytes_t size_of_room(const struct lab *lab)
{
    return sizeof *room + lab->workshop->size;
}

static void clear_room(const struct lab *lab)
{
    memset(room, 0, size_of_room(lab));
    shadow_poison(address_of(room), size_of_room(lab), SHADOW_RED_ZONE);
}

static void start_in_room(const struct lab *lab)
{
    room->lab = lab;
    room->bench.names.fixed = true;
    lab->workshop->start(room->state, &room->bench);
}

/* Returns the lab that was in it. */
static const struct lab *stop_in_room(void)
{
    const struct lab *lab = room->lab;
    if (lab->workshop->stop)
        lab->workshop->stop(room->state);
    clear_room(lab);
    return lab;
}

static void forget_room(void)
{
    room = NULL;
}

static void leave_room(void)
{
    if (room) {
        mem_unmap(address_of(room), size_of_room(stop_in_room()));
        forget_room();
    }
}

static bool enter_room(const struct lab *lab)
{
    static struct reset_hook hook = {.forget = forget_room};
    if (room && room->lab == lab)
        return true;
    leave_room();
    if (!(room = pointer_to(mem_map(size_of_room(lab)))))
        return false;
    runtime_on_reset(&hook);
    clear_room(lab);
    start_in_room(lab);
    return true;
}

bool lab_hears(struct call *call, const char *verb)
{
    struct words before = call->words;
    if (words_next(&call->words, call->verb) && strcmp(call->verb, verb) == 0)
        return true;
    call->words = before;
    return false;
}

void lab_unknown_command(struct call *call)
{
    (void)words_fail(&call->words, "unknown command `%s` in this lab; add `help` to its name",
                     call->verb);
}

bool lab_refuse(const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    say("refused: ");
    format_list(PRINTER_TO(CHANNEL_OUT), text, arguments);
    say("; nothing has changed\n");
    va_end(arguments);
    return false;
}

struct range lab_space_for(struct bench *bench, struct manager *heap, struct range memory)
{
    bench->heap = heap;
    return (struct range){address_of(span_create(memory, heap) + 1), memory.end};
}

char lab_name_of(const struct block *block)
{
    return (char)WORD(block->start + block->size - 4);
}

struct search {
    char name;
    addr_t found;
};

static void match_name(const struct block *block, void *context)
{
    struct search *search = context;
    if (block->state == BLOCK_ALLOCATED && lab_name_of(block) == search->name)
        search->found = block->start;
}

addr_t lab_find_object(struct manager *manager, char name)
{
    struct search search = {(char)toupper((uint8_t)name), 0};
    manager->ops->walk(manager, match_name, &search);
    return search.found;
}

/* What a lab finds is its lesson, and does not count against the session. */
static void obey(char *line)
{
    const struct workshop *workshop = room->lab->workshop;
    struct call call;
    console.reports_are_output = true;
    if (monitor_begin_call(&call, line, &room->bench)) {
        if (lab_hears(&call, "restart"))
            start_in_room(stop_in_room());
        else if (lab_hears(&call, "show"))
            workshop->show(room->state);
        else if (lab_hears(&call, "help"))
            say("%s\nshow, restart\n", workshop->commands);
        else if (lab_hears(&call, "lab"))
            lab_unknown_command(&call);
        else
            workshop->obey(room->state, &call);
    }
    monitor_end_call(&call);
    verdict.findings = 0;
    console.reports_are_output = false;
}

/* False to stop. A line that is neither empty nor `q` is pasted input: it is left for later. */
static bool wait_for_student(void)
{
    if (console.scripted || monitor.line_is_waiting ||
        !(console.framed || monitor.editor.after_return))
        return true;
    say("-- Enter goes on, q stops -- ");
    enum edit_result result = EDIT_GOES_ON;
    while (result == EDIT_GOES_ON || result == EDIT_COMPLETE) {
        int input = console_read(monitor.source, INPUT_KEYS);
        if (input == CONSOLE_END || input == CONSOLE_ATTACHED)
            return false;
        if (input != IO_NONE)
            result = editor_feed(&monitor.editor, input);
    }
    const char *line = monitor.editor.line;
    if (result != EDIT_LINE || strcmp(line, "q") == 0)
        return false;
    monitor.line_is_waiting = *line;
    return true;
}

static void teach(const struct lab *lab)
{
    say("lab %s: %s\n\n", lab->name, lab->question);
    for (const char *text = lab->lesson; *text;) {
        char line[LONGEST_LINE / 2];
        size_t length = strcspn(text, "\n");
        if (!length) {
            lab->workshop->show(room->state);
            if (text[1] && !wait_for_student())
                break;
            say("\n");
        } else if (*text == '#') {
            say("%.*s\n", (int)length - 2, text + 2);
        } else {
            *stpncpy(line, text, length) = 0;
            say("%u> %s\n", room->bench.commands + 1, line);
            obey(line);
        }
        text += length + 1;
    }
}

void lab_offer_names(void (*offer)(const char *word))
{
    for (size_t i = 0; i < COUNT(catalogue); i++)
        offer(catalogue[i]->name);
}

static void list_labs(void)
{
    for (size_t i = 0; i < COUNT(catalogue); i++)
        say("%-15s %s\n", catalogue[i]->name, catalogue[i]->question);
    say("`lab NAME` runs one. `lab NAME COMMAND` tries a change of your own, `lab NAME help`\n"
        "lists those, and `lab end` gives the lab's memory back.\n");
}

void command_lab(struct call *call)
{
    char name[WORD_SIZE], line[LONGEST_LINE + 1];
    if (!words_next(&call->words, name)) {
        list_labs();
        return;
    }
    const struct lab *lab = NULL;
    for (size_t i = 0; i < COUNT(catalogue); i++)
        if (strcmp(catalogue[i]->name, name) == 0)
            lab = catalogue[i];
    bool is_lesson = words_at_end(&call->words);
    if (call->quiet || (!lab && strcmp(name, "end") != 0)) {
        (void)words_fail(
            &call->words,
            call->quiet ? "a lab cannot be repeated" : "unknown lab `%s`; `lab` lists them", name);
        return;
    }
    if (lab && !lab->workshop) {
        (void)words_fail(&call->words, lab->lesson, "");
        return;
    }
    if (is_lesson)
        leave_room();
    if (!lab)
        return;
    if (!enter_room(lab)) {
        (void)words_fail(&call->words,
                         "there is no room for the lab's own heap; `reset` makes room", "");
    } else if (is_lesson) {
        teach(lab);
        leave_room();
    } else {
        (void)stpcpy(line, call->words.at);
        obey(line);
    }
    verdict.command = call->site;
}
