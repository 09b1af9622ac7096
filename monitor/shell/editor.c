#include "monitor/shell/editor.h"

#include <string.h>
#include <strings.h>

#include "kernel/console/console.h"

#define CONTROL(letter) ((letter) - '@')

enum {
    ESCAPE = 0x1B,
    DELETE = 0x7F,
    KEY_DELETE = 0x100,
};

static void echo(const char *text, size_t length)
{
    if (!console.scripted)
        console_write(CHANNEL_OUT, text, length);
}

static void move_to(struct editor *editor, unsigned cursor)
{
    for (; editor->cursor > cursor; editor->cursor--)
        echo("\b", 1);
    echo(editor->line + editor->cursor, cursor - editor->cursor);
    editor->cursor = (uint8_t)cursor;
}

/* Puts `text` in place of the line from `from` to `to`, and the cursor after it. */
static void replace(struct editor *editor, unsigned from, unsigned to, const char *text,
                    size_t size)
{
    unsigned old_length = editor->length, length = old_length - (to - from) + (unsigned)size;
    if (length > LONGEST_LINE) {
        editor->fault = EDIT_TOO_LONG;
        return;
    }
    move_to(editor, from);
    memmove(editor->line + from + size, editor->line + to, old_length - to);
    memcpy(editor->line + from, text, size);
    editor->length = (uint8_t)length;
    move_to(editor, length);
    for (; editor->cursor < old_length; editor->cursor++)
        echo(" ", 1);
    move_to(editor, from + (unsigned)size);
}

static void remember(struct editor *editor)
{
    size_t size = editor->length + 1U;
    if (console.scripted || size == 1 || strcmp(editor->history, editor->line) == 0)
        return;
    memmove(editor->history + size, editor->history, sizeof editor->history - size);
    memcpy(editor->history, editor->line, size);
    for (char *end = editor->history + sizeof editor->history - 1; *end; end--)
        *end = 0; /* the oldest line has been cut */
}

/* Line 0 is the empty one. */
static void recall(struct editor *editor, unsigned number)
{
    const char *line = "", *next = editor->history, *end = next + sizeof editor->history;
    for (unsigned i = 0; i < number; i++) {
        if (next == end || !*next)
            return;
        line = next;
        next += strlen(next) + 1;
    }
    editor->recalled = (uint8_t)number;
    replace(editor, 0, editor->length, line, strlen(line));
}

/* Turns the arrow keys and their like into control keys. 0 while a sequence goes on. */
static int decode_escape(struct editor *editor, int byte)
{
    static const char finals[] = "ABCDHF1743", keys[] = "PNFBAEAAE";
    if (editor->escape == ESCAPE) {
        editor->escape = byte == '[' || byte == 'O' ? (uint8_t)byte : 0;
        return 0;
    }
    if (byte < '@') {
        editor->escape = editor->escape < '@' ? editor->escape : (uint8_t)(byte | 0x20);
        return 0;
    }
    const char *final = strchr(finals, byte == '~' ? editor->escape : byte);
    editor->escape = 0;
    if (!final)
        return 0;
    return *final == '3' ? KEY_DELETE : CONTROL(keys[final - finals]);
}

static enum edit_result end_line(struct editor *editor)
{
    enum edit_result result = editor->fault ? editor->fault : EDIT_LINE;
    editor->line[editor->length] = 0;
    if (result == EDIT_LINE)
        remember(editor);
    echo("\n", 1);
    editor->length = editor->cursor = editor->recalled = editor->escape = 0;
    editor->fault = EDIT_GOES_ON;
    return result;
}

static unsigned word_start(const struct editor *editor, unsigned from)
{
    while (from && !strchr(" (,=+*", editor->line[from - 1]))
        from--;
    return from;
}

static enum edit_result edit(struct editor *editor, int key)
{
    unsigned cursor = editor->cursor, length = editor->length, before = cursor - (cursor > 0);
    switch (key) {
    case CONTROL('A'):
    case CONTROL('E'):
        move_to(editor, key == CONTROL('A') ? 0 : length);
        break;
    case CONTROL('B'):
    case CONTROL('F'):
        move_to(editor, key == CONTROL('B') ? before : MIN(cursor + 1, length));
        break;
    case CONTROL('P'):
    case CONTROL('N'):
        recall(editor, key == CONTROL('P') ? editor->recalled + 1U : MAX(editor->recalled, 1) - 1U);
        break;
    case CONTROL('C'):
        editor->length = editor->fault = 0;
        return end_line(editor);
    case CONTROL('D'):
    case KEY_DELETE:
        if (!length && key == CONTROL('D'))
            return EDIT_END;
        replace(editor, cursor, MIN(cursor + 1, length), "", 0);
        break;
    case CONTROL('K'):
        replace(editor, cursor, length, "", 0);
        break;
    case CONTROL('U'):
    case CONTROL('W'):
        replace(editor, key == CONTROL('U') ? 0 : word_start(editor, before), cursor, "", 0);
        break;
    case ESCAPE:
        editor->escape = ESCAPE;
        break;
    default:
        break;
    }
    return EDIT_GOES_ON;
}

enum edit_result editor_feed(struct editor *editor, int byte)
{
    bool after_return = editor->after_return;
    editor->after_return = byte == '\r';
    if (after_return && byte == '\n')
        return EDIT_GOES_ON;
    editor->is_terminal |= after_return; /* only a terminal ends a line with CR alone */
    if (byte == '\r' || byte == '\n')
        return end_line(editor);

    if (byte == IO_OVERRUN || (console.scripted && byte < ' ' && byte != '\t' && byte != '\b'))
        editor->fault = EDIT_DAMAGED;
    else if (editor->escape)
        return edit(editor, decode_escape(editor, byte));
    else if (byte == '\b' || byte == DELETE)
        replace(editor, editor->cursor - (editor->cursor > 0), editor->cursor, "", 0);
    else if (byte == '\t' && !console.scripted && !console_has_more())
        return EDIT_COMPLETE;
    else if (byte >= ' ' || byte == '\t')
        replace(editor, editor->cursor, editor->cursor, &(char){byte == '\t' ? ' ' : (char)byte},
                1);
    else
        return edit(editor, byte);
    return EDIT_GOES_ON;
}

static struct completion {
    const char *typed, *match;
    size_t typed_length, shared_length;
    unsigned count;
    bool lists;
} * completion;

static void consider(const char *word)
{
    if (strncasecmp(word, completion->typed, completion->typed_length) != 0)
        return;
    if (completion->lists)
        say("%s  ", word);
    if (!completion->count++) {
        completion->match = word;
        completion->shared_length = strlen(word);
    }
    while (strncmp(word, completion->match, completion->shared_length) != 0)
        completion->shared_length--;
}

void editor_complete(struct editor *editor, word_source *source, const char *prompt)
{
    unsigned cursor = editor->cursor, start = word_start(editor, cursor), before = start;
    while (before && editor->line[before - 1] == ' ')
        before--;
    bool is_first_word = !before || editor->line[before - 1] == '=';
    struct completion state = {editor->line + start, .typed_length = cursor - start};
    completion = &state;
    source(is_first_word, consider);
    if (state.count == 1 || state.shared_length > state.typed_length) {
        replace(editor, start, cursor, state.match, state.shared_length);
        replace(editor, editor->cursor, editor->cursor, " ", state.count == 1);
    } else if (state.count) {
        state.lists = true;
        say("\n");
        source(is_first_word, consider);
        say("\n%s", prompt);
        editor->cursor = 0;
        move_to(editor, editor->length);
        move_to(editor, cursor);
    }
    completion = NULL;
}
