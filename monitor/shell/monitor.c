#include "monitor/shell/monitor.h"

#include "kernel/include/cordon.h"
#include "kernel/report/top.h"
#include "kernel/report/verdict.h"
#include "monitor/commands/commands.h"

#define PROMPT "cordon> "

struct monitor monitor;

void monitor_forget(void)
{
    monitor.bench = (struct bench){default_manager, .commands = monitor.bench.commands};
    top_start();
}

void monitor_begin_session(void)
{
    monitor.found = monitor.had_bad_command = false;
    monitor.line_number = monitor.program_status = verdict.findings = 0;
}

void monitor_greet(void)
{
    struct bounds bounds = default_manager->ops->bounds(default_manager);
    if (!console.scripted)
        say("Cordon " CORDON_VERSION ": %s heap of %u bytes. Try `help`, or `lab`.\n",
            default_manager->ops->name, bounds.limit);
    if (!default_manager->ops->guards)
        console_print(CHANNEL_ERR, "note: the `%s` manager has no guards, so heap bugs go unseen\n",
                      default_manager->ops->name);
}

void monitor_prompt(void)
{
    if (!console.scripted)
        say(PROMPT);
}

static bool look_up(const char *text, addr_t *value)
{
    const struct name *name = names_find(&monitor.current->names, text);
    if (name)
        *value = name->value;
    return name;
}

bool monitor_begin_call(struct call *call, char *line, struct bench *bench)
{
    *call = (struct call){{.look_up = look_up}, .bench = monitor.current = bench};
    words_begin(&call->words, line, call->target);
    if (words_at_end(&call->words) && !*call->target)
        return false;
    verdict.command = call->site = site_of_command(++bench->commands);
    return true;
}

static void complain(const char *problem, const char *culprit)
{
    monitor.had_bad_command = true;
    console_print(CHANNEL_ERR,
                  console.scripted ? "error: line %u: " : "error: ", monitor.line_number);
    console_print(CHANNEL_ERR, problem, culprit);
    console_print(CHANNEL_ERR, "\n");
}

void monitor_end_call(struct call *call)
{
    if (call->words.problem)
        complain(call->words.problem, call->words.culprit);
}

void monitor_note_findings(void)
{
    monitor.found |= verdict.findings;
    verdict.findings = 0;
}

_Noreturn void monitor_exit(void)
{
    verdict.command = NO_SITE; /* so the end is not taken for that of a command */
    verdict.findings += monitor.found;
    verdict_end(monitor.had_bad_command && console.scripted ? STATUS_FAILED
                                                            : monitor.program_status);
}

static void obey_line(void)
{
    do {
        struct call call;
        monitor.line_is_waiting = false;
        if (monitor_begin_call(&call, monitor.editor.line, &monitor.bench))
            command_obey(&call);
        monitor_end_call(&call);
        monitor_note_findings();
    } while (monitor.line_is_waiting);
}

void monitor_feed(int input)
{
    struct editor *editor = &monitor.editor;
    if (input == CONSOLE_ATTACHED) {
        *editor = (struct editor){0};
        monitor_begin_session();
        monitor_greet();
        monitor_prompt();
        return;
    }
    if (input == CONSOLE_END && !editor->length && !editor->fault)
        monitor_exit();
    enum edit_result result = editor_feed(editor, input == CONSOLE_END ? '\n' : input);
    if (!console.framed && editor->is_terminal && !monitor.colour_is_set)
        console.colour = true;
    if (result == EDIT_COMPLETE)
        editor_complete(editor, command_offer_words, PROMPT);
    if (result == EDIT_GOES_ON || result == EDIT_COMPLETE)
        return;
    if (result == EDIT_END) {
        say("\n");
        monitor_exit();
    }
    monitor.line_number++;
    if (result == EDIT_TOO_LONG)
        complain("the line is longer than 160 bytes; none of it was run", "");
    else if (result == EDIT_DAMAGED)
        complain("the line is damaged, by an overrun or a control byte; none of it was run", "");
    else
        obey_line();
    monitor_prompt();
}
