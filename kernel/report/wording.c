#include "kernel/report/wording.h"

static const char *const hints[FINDING_KINDS] = {
    [FINDING_INVALID_FREE] = "free only what malloc returned; ",
    [FINDING_USE_AFTER_FREE] = "the pointer outlived its block; ",
    [FINDING_DOUBLE_FREE] = "two owners each freed the block; ",
    [FINDING_HEAP_OVERFLOW] = "check the size and the index; ",
    [FINDING_HEAP_CORRUPTION] = "the write came earlier, and no check saw it; ",
    [FINDING_LEAK] = "the last pointer was lost before a free; ",
    [FINDING_UNINITIALISED] = "give it a value before this use; ",
    [FINDING_MISMATCH] = "pair new with delete, new[] with delete[], malloc with free; ",
    [FINDING_CONTAINER_OVERFLOW] = "reserve() makes room, but no elements; ",
    [FINDING_USE_AFTER_RETURN] = "the pointer outlived its function's call; ",
    [FINDING_MISALIGNED] = "copy the bytes with memcpy; ",
    [FINDING_USE_AFTER_TRANSFER] = "the block is the receiver's now; ",
    [FINDING_DEADLOCK] = "close a channel when its sender is done; ",
    [FINDING_USE_AFTER_POISON] = "its owner has marked these bytes as unused; ",
    [FINDING_STACK_BUFFER_OVERFLOW] = "check the size and the index; ",
    [FINDING_USE_AFTER_SCOPE] = "the pointer outlived its variable; ",
    [FINDING_STACK_OVERFLOW] =
        "look for recursion or a large local, or enlarge the stack: checks need more of it; ",
    [FINDING_GLOBAL_OVERFLOW] = "check the size and the index; ",
    [FINDING_BAD_INDEX] = "N elements run from 0 to N-1; ",
    [FINDING_OVERLAP] = "use memmove; ",
    [FINDING_NULL] = "the pointer was NULL; ",
    [FINDING_CPU_FAULT] = "the processor could not go on; ",
};

const char *hint_for(const struct finding *finding)
{
    bool fits = finding->kind != FINDING_INVALID_FREE || finding->action == ACTION_FREE;
    return fits ? hints[finding->kind] : "";
}

/* "an 8", "an 11", "an 18000", but "a 180". */
const char *article_for(unsigned number)
{
    while (number >= 1000)
        number /= 1000;
    bool is_vowel =
        number == 8 || number == 11 || number == 18 || number - 80 < 10 || number - 800 < 100;
    return is_vowel ? "an" : "a";
}

void describe_variable(struct printer *printer, const struct finding *finding)
{
    if (finding->name && *finding->name == '*')
        format(printer, "string literal");
    else if (finding->name)
        format(printer, "%s, `%.*s`", finding->object == OBJECT_LOCAL ? "local" : "global",
               (int)finding->name_length, finding->name);
    else
        format(printer, "array of variable length");
}
