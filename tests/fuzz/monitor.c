/* Keys go to the line editor, and each line that it gives to the parser. */
#include "harness.h"
#include "kernel/console/console.h"
#include "monitor/shell/editor.h"
#include "monitor/shell/words.h"

static bool look_up(const char *name, addr_t *value)
{
    EXPECT(strlen(name) < WORD_SIZE);
    *value = 0x20001000;
    return *name == 'a';
}

static void offer_words(bool is_first_word, void (*offer)(const char *))
{
    offer("read");
    offer("realloc");
    offer(is_first_word ? "free" : "a");
}

/* The copy is exactly as long as the line, so that a read past its end is seen. */
static void parse(const char *text)
{
    char *line = strdup(text), target[WORD_SIZE], word[WORD_SIZE];
    struct words words = {.look_up = look_up};
    words_begin(&words, line, target);
    (void)words_next(&words, word);
    while (!words_at_end(&words)) {
        int64_t value = words_signed(&words, "a value");
        EXPECT(value >= INT32_MIN && value <= UINT32_MAX);
    }
    EXPECT(words_done(&words) == !words.problem && strlen(words.culprit) < WORD_SIZE);
    free(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct editor editor = {0};
    console.scripted = size % 2;
    for (size_t i = 0; i < size; i++) {
        enum edit_result result = editor_feed(&editor, bytes[i]);
        EXPECT(editor.cursor <= editor.length && editor.length <= LONGEST_LINE);
        if (result == EDIT_COMPLETE)
            editor_complete(&editor, offer_words, "> ");
        if (result == EDIT_LINE)
            parse(editor.line);
    }
    return 0;
}
