#include "monitor/shell/words.h"

#include <ctype.h>
#include <string.h>

enum {
    DEEPEST = 6
};

bool words_fail(struct words *words, const char *problem, const char *culprit)
{
    if (!words->problem) {
        size_t length = 0;
        for (; length < WORD_SIZE - 1 && culprit[length]; length++)
            words->culprit[length] = isprint((uint8_t)culprit[length]) ? culprit[length] : '?';
        words->culprit[length] = 0;
        words->problem = problem;
    }
    words->at = "";
    return false;
}

static bool is_in_name(char letter)
{
    return isalnum((uint8_t)letter) || letter == '_';
}

bool words_at_end(struct words *words)
{
    words->at += strspn(words->at, " ");
    return !*words->at;
}

static void take(struct words *words, size_t length, char word[WORD_SIZE])
{
    *word = 0;
    if (length >= WORD_SIZE) {
        (void)words_fail(words, "`%s...` is too long for a name or a number", words->at);
        return;
    }
    for (size_t i = 0; i < length; i++)
        word[i] = (char)tolower((uint8_t)words->at[i]);
    words->at += length;
    word[length] = 0;
}

bool words_next(struct words *words, char word[WORD_SIZE])
{
    (void)words_at_end(words);
    take(words, strcspn(words->at, " "), word);
    return *word;
}

static char *matching_bracket(char *open)
{
    for (int depth = 0; *open; open++)
        if ((depth += (*open == '(') - (*open == ')')) == 0)
            return open;
    return NULL;
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, " ")];
}

/* Leaves `=` alone unless a name, or a pointer's declaration, stands before it. */
static char *take_target(struct words *words, char *line, char target[WORD_SIZE])
{
    char *equals = strchr(line, '=');
    if (!equals)
        return line;
    char *end = equals, *start;
    while (end > line && end[-1] == ' ')
        end--;
    for (start = end; start > line && (is_in_name(start[-1]) || start[-1] == '.');)
        start--;
    bool declares = memchr(line, '*', (size_t)(start - line));
    if (*line == '*' || start == end || isdigit((uint8_t)*start)) {
        (void)words_fail(words, "only a name can stand before `=`; `write` changes memory", "");
    } else if (start == line || declares) {
        words->at = start;
        take(words, (size_t)(end - start), target);
        line = equals + 1 + strspn(equals + 1, " ");
        char *cast_end = *line == '(' ? strchr(line, ')') : NULL;
        if (cast_end && cast_end[-1] == '*')
            line = cast_end + 1;
    }
    return line;
}

void words_begin(struct words *words, char *line, char target[WORD_SIZE])
{
    *words = (struct words){"", .look_up = words->look_up};
    *target = 0;
    if (strncmp(line, "\xEF\xBB\xBF", 3) == 0)
        line += 3;
    for (char *at = line; *at; at++) {
        if (*at == '#' || (at[0] == '/' && at[1] == '/')) {
            *at = 0;
            break;
        }
        if (*at == '\t' || *at == ',')
            *at = ' ';
    }
    char *semicolon = strchr(line, ';');
    if (semicolon && semicolon[strspn(semicolon, "; ")])
        (void)words_fail(words, "one command a line, please", "");
    if (semicolon)
        *semicolon = 0;

    line = take_target(words, line + strspn(line, " "), target);
    char *open = line += strspn(line, " ");
    while (is_in_name(*open))
        open++;
    open += strspn(open, " ");
    char *close = open > line && *open == '(' ? matching_bracket(open) : NULL;
    if (close && is_blank(close + 1) && strncmp(line, "sizeof", 6) != 0)
        *open = *close = ' ';
    words->at = words->problem ? "" : line;
}

static int64_t in_range(struct words *words, int64_t value, const char *text)
{
    if (value <= UINT32_MAX && value >= INT32_MIN)
        return value;
    return words_fail(words, "`%s` is beyond 32 bits", text);
}

static int64_t number(struct words *words, const char *word)
{
    const char *at = word;
    unsigned base = at[0] == '0' && at[1] == 'x' && isxdigit((uint8_t)at[2]) ? 16 : 10;
    int64_t value = 0;
    for (at += base == 16 ? 2 : 0; isdigit((uint8_t)*at) || (base == 16 && isxdigit((uint8_t)*at));
         at++)
        value = MIN(value * base + (*at <= '9' ? *at - '0' : *at - 'a' + 10), 1LL << 33);
    if (*at == 'k' || *at == 'm')
        value <<= *at++ == 'k' ? 10 : 20;
    if (at[strspn(at, "ul")])
        return words_fail(words, "`%s` is not a number", word);
    return in_range(words, value, word);
}

/* `a -1` is two values; `a - 1` and `a-1` are one. */
static char next_operator(struct words *words, const char *operators, unsigned depth)
{
    const char *at = words->at + strspn(words->at, " ");
    bool is_sign = *at == '-' && !depth && at > words->at && at[1] != ' ';
    if (!*at || !strchr(operators, *at) || is_sign)
        return 0;
    words->at = at + 1;
    return *at;
}

/* Of a pointer, or one of C's own types, on this machine. */
static int64_t size_of_type(struct words *words)
{
    /* The first whose name is in the type's decides. */
    static const struct {
        const char *name;
        uint8_t size;
    } types[] = {{"*", 4},       {"long long", 8}, {"double", 8}, {"int64_t", 8}, {"int32_t", 4},
                 {"int16_t", 2}, {"int8_t", 1},    {"short", 2},  {"char", 1},    {"bool", 1},
                 {"int", 4},     {"long", 4},      {"float", 4},  {"size_t", 4},  {"signed", 4}};
    const char *end = next_operator(words, "(", 0) ? strchr(words->at, ')') : NULL;
    if (!end)
        return words_fail(words, "`sizeof` takes a type in brackets", "");
    char type[WORD_SIZE];
    take(words, (size_t)(end - words->at), type);
    (void)next_operator(words, ")", 0);
    bool is_plain = strchr(type, '*') || (!strchr(type, '[') && !strstr(type, "struct"));
    for (size_t i = 0; is_plain && i < COUNT(types); i++) {
        const char *found = strstr(type, types[i].name);
        if (found && (!i || !is_in_name(found[strlen(types[i].name)])))
            return types[i].size;
    }
    return words_fail(words, "the monitor does not know the size of `%s`", type);
}

static int64_t sum(struct words *words, unsigned depth);

static int64_t operand(struct words *words, unsigned depth)
{
    if (words_at_end(words))
        return words_fail(words, "a value is missing at the end", "");
    if (depth > DEEPEST)
        return words_fail(words, "that expression is nested too deeply", "");
    if (next_operator(words, "-", 1))
        return -operand(words, depth + 1);
    if (next_operator(words, "(", depth)) {
        int64_t value = sum(words, depth + 1);
        return next_operator(words, ")", depth) ? value : words_fail(words, "a `)` is missing", "");
    }
    char word[WORD_SIZE] = {0};
    size_t length = 0;
    while (is_in_name(words->at[length]))
        length++;
    if (!length)
        return words_fail(words, "cannot read `%s`", words->at);
    take(words, length, word);
    if (isdigit((uint8_t)*word))
        return number(words, word);
    if (strcmp(word, "null") == 0 || strcmp(word, "size_max") == 0)
        return *word == 'n' ? 0 : UINT32_MAX;
    if (strcmp(word, "sizeof") == 0)
        return size_of_type(words);
    addr_t value;
    return words->look_up(word, &value) ? value : words_fail(words, "unknown name `%s`", word);
}

static int64_t product(struct words *words, unsigned depth)
{
    const char *text = words->at;
    int64_t value = operand(words, depth);
    while (next_operator(words, "*", depth)) {
        if (__builtin_mul_overflow(value, operand(words, depth), &value))
            value = INT64_MAX;
        value = in_range(words, value, text);
    }
    return value;
}

static int64_t sum(struct words *words, unsigned depth)
{
    const char *text = words->at;
    int64_t value = in_range(words, product(words, depth), text);
    for (char sign; (sign = next_operator(words, "+-", depth));) {
        int64_t term = product(words, depth);
        value = in_range(words, sign == '+' ? value + term : value - term, text);
    }
    return value;
}

int64_t words_signed(struct words *words, const char *what)
{
    if (words_at_end(words))
        return words_fail(words, "%s is missing", what);
    int64_t value = sum(words, 0);
    if (*words->at && *words->at != ' ')
        (void)words_fail(words, "cannot read `%s`", words->at);
    return words->problem ? 0 : value;
}

unsigned words_value(struct words *words, const char *what)
{
    int64_t value = words_signed(words, what);
    return value < 0 ? words_fail(words, "%s cannot be negative", what) : (unsigned)value;
}

unsigned words_optional(struct words *words, const char *what, unsigned fallback)
{
    return words_at_end(words) ? fallback : words_value(words, what);
}

bool words_done(struct words *words)
{
    if (!words_at_end(words))
        (void)words_fail(words, "`%s` is one argument too many", words->at);
    return !words->problem;
}
