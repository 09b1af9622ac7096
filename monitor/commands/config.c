#include <string.h>

#include "heap/guarded/guarded.h"
#include "heap/textbook/textbook.h"
#include "monitor/commands/commands.h"

static void show_textbook(const struct textbook *heap)
{
    static const char *const fits[] = {"first", "next", "best"};
    const struct textbook_settings *settings = &heap->settings;
    say("fit %s\norder %s\nchunk %u\nsplit %u\n", fits[settings->fit],
        settings->order == LIFO_ORDER ? "lifo" : "address", settings->chunk, settings->split);
    for (const bytes_t *largest = settings->classes; *largest; largest++)
        say("%s%u%s", largest == settings->classes ? "classes " : "", *largest,
            largest[1] ? "," : "\n");
}

static void config_quarantine(struct words *words, struct manager *heap, site_t site)
{
    struct guarded *guarded = as_guarded(heap);
    if (!guarded) {
        (void)words_fail(words, "the `%s` manager has no quarantine", heap->ops->name);
        return;
    }
    bool changes = !words_at_end(words);
    bytes_t budget = words_optional(words, "the budget", 0);
    if (!words_done(words))
        return;
    if (changes)
        guarded_set_budget(guarded, budget, site);
    say("quarantine %u\n", guarded->quarantine.budget);
}

static void config_colour(struct words *words)
{
    char word[WORD_SIZE];
    if (words_next(words, word) && strcmp(word, "on") != 0 && strcmp(word, "off") != 0)
        (void)words_fail(words, "color is `on` or `off`, not `%s`", word);
    if (!words_done(words))
        return;
    if (*word) {
        console.colour = strcmp(word, "on") == 0;
        monitor.colour_is_set = true;
    }
    say("color %s\n", console.colour ? "on" : "off");
}

/* Turns `classes 16 32` into "classes=16,32". */
static void config_textbook(struct words *words, struct textbook *heap, const char *setting)
{
    char text[LONGEST_LINE + 2], word[WORD_SIZE], *end = stpcpy(text, setting);
    for (const char *joint = "="; words_next(words, word); joint = ",")
        end = stpcpy(stpcpy(end, joint), word);
    const char *problem = words->problem ? NULL : textbook_configure(heap, text);
    if (problem)
        (void)words_fail(words, problem, "");
    else if (!words->problem)
        show_textbook(heap);
}

void command_config(struct call *call)
{
    struct words *words = &call->words;
    struct manager *heap = call->bench->heap;
    char setting[WORD_SIZE];
    for (char *equals; (equals = strchr(words->at, '='));) /* `fit=best` is `fit best` */
        *equals = ' ';
    if (!words_next(words, setting)) {
        if (as_guarded(heap))
            config_quarantine(words, heap, call->site);
        if (as_textbook(heap))
            show_textbook(as_textbook(heap));
        config_colour(words);
    } else if (strcmp(setting, "quarantine") == 0) {
        config_quarantine(words, heap, call->site);
    } else if (strcmp(setting, "color") == 0 || strcmp(setting, "colour") == 0) {
        config_colour(words);
    } else if (as_textbook(heap)) {
        config_textbook(words, as_textbook(heap), setting);
    } else {
        (void)words_fail(words, "unknown setting `%s`; `config` lists them", setting);
    }
}
