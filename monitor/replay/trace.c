#include "monitor/replay/trace.h"

#include <string.h>

static bool fail(struct trace_reader *reader, const char *problem)
{
    if (!reader->problem)
        reader->problem = problem;
    reader->at = reader->end;
    return false;
}

static char peek(const struct trace_reader *reader)
{
    return reader->at < reader->end ? *reader->at : '\n';
}

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

/* Skips blanks and a comment. True if the line has more. */
static bool line_goes_on(struct trace_reader *reader)
{
    while (peek(reader) == ' ' || peek(reader) == '\t')
        reader->at++;
    if (peek(reader) == '#')
        while (!is_line_end(peek(reader)))
            reader->at++;
    return !is_line_end(peek(reader));
}

/* Goes to the next thing in the file. False at its end. */
static bool skip_blank_lines(struct trace_reader *reader)
{
    while (!line_goes_on(reader)) {
        if (reader->at == reader->end)
            return false;
        if (*reader->at++ == '\r' && reader->at < reader->end && *reader->at == '\n')
            reader->at++;
        reader->line++;
    }
    return true;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool ends_word(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '#' || is_line_end(letter);
}

/* A number beyond 32 bits comes out as 2^32. */
static int64_t read_number(struct trace_reader *reader)
{
    bool negative = peek(reader) == '-';
    reader->at += negative;
    const char *first = reader->at;
    int64_t value = 0;
    for (; is_digit(peek(reader)); reader->at++)
        value = MIN(value * 10 + (*reader->at - '0'), 1LL << 32);
    if (reader->at == first || !ends_word(peek(reader)))
        return fail(reader, "a whole number, in decimal, was expected");
    return negative ? -value : value;
}

void trace_open(struct trace_reader *reader, const char *text, size_t length)
{
    static const uint8_t by_weight[] = {0, COUNTS_FOR_UTILISATION | COUNTS_FOR_THROUGHPUT,
                                        COUNTS_FOR_UTILISATION, COUNTS_FOR_THROUGHPUT};
    *reader = (struct trace_reader){text, text + length, 1, NULL, -1, -1, by_weight[1]};
    if (length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        reader->at += 3;
    int64_t numbers[4];
    unsigned count = 0, last_line = 1;
    while (skip_blank_lines(reader) && is_digit(peek(reader)) && count < COUNT(numbers)) {
        numbers[count++] = read_number(reader);
        last_line = reader->line;
    }
    if (count % 2) {
        reader->line = last_line;
        (void)fail(reader, "a header has two numbers or four");
    } else if (count) {
        reader->declared = numbers[count / 2];
    }
    if (count == 4) { /* a weight comes first; or a heap size does, and the weight last */
        int64_t weight = numbers[0] < (int)COUNT(by_weight) ? numbers[0] : numbers[3];
        reader->counts_for = by_weight[weight < (int)COUNT(by_weight) ? weight : 1];
    }
}

bool trace_next(struct trace_reader *reader, struct request *request)
{
    if (!skip_blank_lines(reader))
        return false;
    char kind = *reader->at++ | ('a' - 'A');
    request->kind = kind == 'm' ? 'a' : kind;
    if (!strchr("arf", request->kind) || !ends_word(peek(reader)))
        return fail(reader, "unknown request; there are `a ID SIZE`, `r ID SIZE` and `f ID`");
    if (!line_goes_on(reader))
        return fail(reader, "the request has no id");
    int64_t id = read_number(reader);
    if (id >= MOST_IDS || id < (kind == 'f' ? NULL_ID : 0))
        return fail(reader, "an id must be from 0 to 1999999");
    request->id = (int)id;
    request->size = 0;
    if (kind != 'f') {
        if (line_goes_on(reader) && (reader->last_size = read_number(reader)) < 0)
            return fail(reader, "the size is negative");
        if (reader->last_size < 0)
            return fail(reader, "the request has no size, and there is none before it");
        if (reader->last_size > UINT32_MAX)
            return fail(reader, "the size is beyond 32 bits");
        request->size = (bytes_t)reader->last_size;
    }
    if (line_goes_on(reader))
        return fail(reader, "there is more on the line than one request");
    return !reader->problem;
}
