#include <string.h>

#include "kernel/report/codes.h"
#include "kernel/report/verdict.h"
#include "monitor/commands/commands.h"
#include "monitor/labs/lab.h"

enum {
    MOST_REPEATS = 10000000
};

static command help, repeat, run, leave;

static const struct entry {
    const char *verb;
    command *obey;
    bool gives;
    const char *usage, *purpose;
} entries[] = {
    {"malloc", command_malloc, true, "SIZE", "allocate a block"},
    {"calloc", command_calloc, true, "COUNT SIZE", "allocate zeros"},
    {"realloc", command_realloc, true, "ADDR SIZE", "resize a block"},
    {"free", command_free, false, "ADDR", "free a block"},
    {"read", command_read, false, "ADDR [SIZE]", "a checked read, of one byte by default"},
    {"write", command_write, false, "ADDR VALUE [SIZE]", "a checked write"},
    {"poke", command_poke, false, "ADDR VALUE [SIZE]", "a write that no check sees, as by DMA"},
    {"hexdump", command_hexdump, false, "ADDR [SIZE]", "show bytes, unchecked"},
    {"dump", command_dump, false, "[ARENA]", "draw the heap"},
    {"blocks", command_blocks, false, "[ARENA]", "list its blocks"},
    {"stats", command_stats, false, "[ARENA]", "its totals"},
    {"top", command_top, false, "", "who holds the memory, and its peak"},
    {"mark", command_mark, false, "", "have `top` show only what is newer"},
    {"tasks", command_tasks, false, "", "the program's tasks, their stacks and what they own"},
    {"where", command_where, false, "ADDR", "say what lies at an address"},
    {"check", command_check, false, "[ARENA]", "look for damage"},
    {"leaks", command_leaks, false, "[all]", "report blocks that no name or global reaches"},
    {"churn", command_churn, false, "COUNT SIZE", "allocate and free, so many times"},
    {"repeat", repeat, false, "COUNT COMMAND", "stops early at NULL or a finding"},
    {"arena", command_arena, true, "[LIMIT]", "make an arena"},
    {"alloc", command_alloc, true, "ARENA SIZE", "allocate in it"},
    {"promote", command_promote, true, "ADDR [ARENA]", "copy a block to the heap, or an arena"},
    {"release", command_release, false, "ARENA", "end it, with all its objects"},
    {"reset", command_reset, false, "[ARENA]", "empty an arena, or start all afresh"},
    {"config", command_config, false, "[SETTING VALUE]", "such as `config quarantine 0`"},
    {"explain", command_explain, false, "[CODE]", "what a finding means"},
    {"lab", command_lab, false, "[NAME [COMMAND]]", "a guided lesson"},
    {"run", run, false, "[ARGUMENT...]", "run the program, on an empty heap"},
    {"help", help, false, "[COMMAND]", "this list"},
    {"exit", leave, false, "", "leave; so does Ctrl-D"},
    {"quit", leave, false, "", "the same"},
};

static const struct entry *find(const char *verb)
{
    for (const struct entry *entry = entries; entry < entries + COUNT(entries); entry++)
        if (strcmp(entry->verb, verb) == 0)
            return entry;
    return NULL;
}

static void help(struct call *call)
{
    char verb[WORD_SIZE];
    bool is_about_one = words_next(&call->words, verb);
    if (is_about_one && !find(verb))
        (void)words_fail(&call->words, "unknown command `%s`; try `help`", verb);
    if (!words_done(&call->words))
        return;
    for (const struct entry *entry = entries; entry < entries + COUNT(entries); entry++)
        if (!is_about_one || entry == find(verb))
            say("%s %-8s%-19s%s\n", entry->gives ? "[p =]" : "     ", entry->verb, entry->usage,
                entry->purpose);
    if (!is_about_one)
        say("A value is a number, a name or a sum: 100, 0x2a, 4K, a+8. `b = malloc(24);` works "
            "too.\n"
            "`p = a+8` names any address.\n");
}

static void repeat(struct call *call)
{
    unsigned count = words_value(&call->words, "the count");
    if (call->quiet || count > MOST_REPEATS || words_at_end(&call->words))
        (void)words_fail(&call->words, "`repeat` takes a count up to 10000000, and one command",
                         "");
    const char *text = call->words.at;
    unsigned done = 0;
    for (call->quiet = true; done < count && !call->words.problem && !verdict.findings; done++) {
        call->words.at = text;
        command_obey(call);
        if (call->gave_null)
            break;
    }
    if (!call->words.problem)
        say(call->gave_null ? "NULL after %u time%s\n" : "done %u time%s\n", done, plural(done));
}

static void run(struct call *call)
{
    if (monitor.run_program && call->bench == &monitor.bench)
        monitor.run_program(call);
    else
        (void)words_fail(&call->words, "there is no program to run here", "");
}

static void leave(struct call *call)
{
    if (words_done(&call->words))
        monitor_exit();
}

bool command_may_give(struct call *call)
{
    struct names *names = &call->bench->names;
    if (words_done(&call->words) && *call->target && !names_find(names, call->target) &&
        !names_reserve(names))
        (void)words_fail(&call->words, "there is no room for the name `%s`; reuse one",
                         call->target);
    return !call->words.problem;
}

void command_give(struct call *call, const void *pointer)
{
    if (verdict.findings)
        return;
    call->gave_null = !pointer;
    if (*call->target)
        names_set(&call->bench->names, call->target, address_of(pointer));
    if (call->quiet)
        return;
    say("%s%s", call->target, *call->target ? " = " : "");
    say(pointer ? "0x%08x\n" : "NULL\n", address_of(pointer));
}

static bool is_reserved(const char *name)
{
    return find(name) || strchr(name, '.') || strcmp(name, "null") == 0 ||
           strcmp(name, "size_max") == 0;
}

void command_obey(struct call *call)
{
    struct words *words = &call->words, before = *words;
    const struct entry *entry = words_next(words, call->verb) ? find(call->verb) : NULL;
    if (is_reserved(call->target)) {
        (void)words_fail(words, "`%s` cannot be a name", call->target);
    } else if (entry && *call->target && !entry->gives) {
        (void)words_fail(words, "`%s` gives nothing to name", call->verb);
    } else if (entry) {
        entry->obey(call);
    } else if (*call->target) {
        *words = before;
        addr_t value = words_value(words, "a value");
        if (command_may_give(call))
            command_give(call, pointer_to(value));
    } else {
        (void)words_fail(words, "unknown command `%s`; try `help`", call->verb);
    }
}

void command_offer_words(bool is_first_word, void (*offer)(const char *word))
{
    if (is_first_word) {
        for (size_t i = 0; i < COUNT(entries); i++)
            offer(entries[i].verb);
        return;
    }
    const char *line = monitor.editor.line;
    if (strncmp(line, "lab ", 4) == 0) {
        lab_offer_names(offer);
    } else if (strncmp(line, "explain ", 8) == 0) {
        for (size_t i = 0; i < FINDING_KINDS; i++)
            offer(codes[i].name);
    } else if (strncmp(line, "config ", 7) == 0) {
        offer("quarantine");
        offer("color");
    } else {
        const struct names *names = &monitor.bench.names;
        for (const struct name *name = NULL; (name = names_next(names, name));)
            offer(name->text);
    }
}
