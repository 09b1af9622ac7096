/* A description reads "COUNT", then " OFFSET SIZE LENGTH NAME:LINE" for each local. */
#include "heap/shadow/frames.h"

static unsigned next_number(const char **text)
{
    unsigned value = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        value = value * 10 + (unsigned)(**text - '0');
    *text += **text == ' ';
    return value;
}

const char *frame_locals(addr_t description)
{
    const char *text = is_code(description) ? pointer_to(description) : "";
    (void)next_number(&text);
    return text;
}

bool frame_next_local(addr_t frame, const char **text, struct local *local)
{
    local->start = frame + next_number(text);
    local->size = next_number(text);
    unsigned length = next_number(text);
    local->name = *text;
    for (local->name_length = 0; local->name_length < length && (*text)[local->name_length] != ':';)
        local->name_length++;
    *text += length + ((*text)[length] == ' ');
    return length;
}
