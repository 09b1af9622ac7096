#include <string.h>

#include "kernel/report/codes.h"
#include "monitor/commands/commands.h"

/* A '|' starts a new line. */
static const struct card {
    const char *what, *wrong, *fix;
} cards[FINDING_KINDS] = {
    [FINDING_INVALID_FREE] =
        {"free or realloc was given an address that malloc never returned: one inside|"
         "a block, on the stack, or of a literal.",
         "char *p = malloc(8);|p++;|free(p);",
         "char *p = malloc(8);|char *cursor = p + 1;|free(p);"},
    [FINDING_USE_AFTER_FREE] =
        {"Memory was used after it was freed, moved by realloc, released with its arena|"
         "or collected. Once the address is handed out again, a stale pointer can no|"
         "longer be told from the new owner's; the quarantine puts that moment off.",
         "free(node);|next = node->next;", "next = node->next;|free(node);"},
    [FINDING_DOUBLE_FREE] = {"A block was freed, or passed to realloc, after it had been freed.|"
                             "Decide which one pointer owns it.",
                             "free(p);|free(p);", "free(p);|p = NULL;|free(p);"},
    [FINDING_HEAP_OVERFLOW] =
        {"An access fell just outside a block, or in heap that was never handed out.",
         "char *copy = malloc(strlen(s));|strcpy(copy, s);",
         "char *copy = malloc(strlen(s) + 1);|strcpy(copy, s);"},
    [FINDING_HEAP_CORRUPTION] =
        {"The heap's own bytes were overwritten by code that has no checks: assembly,|"
         "DMA or a prebuilt library. The report says where that was noticed, and names|"
         "the block before the damage. The write itself came earlier.",
         "char *p = malloc(13);|dma_receive(p, 14);",
         "char *p = malloc(14);|check_access(p, 14, CORDON_WRITE);|dma_receive(p, 14);"},
    [FINDING_LEAK] = {"No global, local or register leads to these blocks any more, so they can|"
                      "never be freed. Blocks that only point to each other count too.",
                      "p = malloc(8);|p = malloc(16);", "p = malloc(8);|free(p);|p = malloc(16);"},
    [FINDING_UNINITIALISED] =
        {"A value that was never set decided a branch, an address or the output. Locals|"
         "and blocks from malloc start with no value; copying one is harmless. Only QEMU|"
         "can see this.",
         "int sum;|for (int i = 0; i < n; i++) sum += a[i];",
         "int sum = 0;|for (int i = 0; i < n; i++) sum += a[i];"},
    [FINDING_MISMATCH] =
        {"A block was released by another family's function, or deleted as a type of|"
         "another size. Often a base class lacks a virtual destructor.",
         "int *p = new int[4];|delete p;", "int *p = new int[4];|delete[] p;"},
    [FINDING_CONTAINER_OVERFLOW] =
        {"An access fell between a vector's size and its capacity. The memory is the|"
         "vector's, but holds no element.",
         "v.reserve(8);|v[0] = 1;", "v.resize(8);|v[0] = 1;"},
    [FINDING_USE_AFTER_RETURN] =
        {"A local variable was used through a pointer after its function had returned,|"
         "or had been left by longjmp or an exception.",
         "char *name(void) { char s[8] = \"ann\", *p = s; return p; }",
         "char *name(void) { return strdup(\"ann\"); }"},
    [FINDING_MISALIGNED] =
        {"A pointer was used at an address that its type does not allow. A Cortex-M3 lets|"
         "most of these pass, and an M0 faults. -fsanitize=alignment turns this check on.",
         "uint32_t n = *(uint32_t *)(bytes + 1);", "uint32_t n;|memcpy(&n, bytes + 1, sizeof n);"},
    [FINDING_USE_AFTER_POISON] =
        {"An access fell in bytes that the program or a library has marked as unused,|"
         "usually those of an allocator of its own.",
         "ASAN_POISON_MEMORY_REGION(p, 16);|p[0] = 1;",
         "ASAN_UNPOISON_MEMORY_REGION(p, 16);|p[0] = 1;"},
    [FINDING_USE_AFTER_TRANSFER] =
        {"A block was touched while it was in a channel, or was freed or sent by a task|"
         "that had given it away.",
         "char *copy = p;|CORDON_SEND(channel, p);|copy[0] = 1;",
         "p[0] = 1;|CORDON_SEND(channel, p);"},
    [FINDING_DEADLOCK] = {"Every task waits for a channel or for another task, with no time limit.",
                          "/* the reader waits for more */|cordon_join(reader);",
                          "cordon_close(channel);|cordon_join(reader);"},
    [FINDING_STACK_BUFFER_OVERFLOW] =
        {"An access fell just outside a local variable, an alloca or a variable-length|array.",
         "char name[4];|strcpy(name, \"four\");", "char name[5];|strcpy(name, \"four\");"},
    [FINDING_USE_AFTER_SCOPE] =
        {"A local variable was used through a pointer after its block had ended.",
         "int *p;|{ int x = 1; p = &x; }|return *p;", "int *p, x;|{ x = 1; p = &x; }|return *p;"},
    [FINDING_STACK_OVERFLOW] =
        {"The stack is used up, by recursion without an end or by very large locals.|"
         "--stack-size changes its size.",
         "int sum(int n) { return n + sum(n - 1); }",
         "int sum(int n) { return n ? n + sum(n - 1) : 0; }"},
    [FINDING_GLOBAL_OVERFLOW] =
        {"An access fell just outside a global, a constant or a string literal.",
         "static int table[4];|memset(table, 0, 5 * sizeof(int));",
         "static int table[4];|memset(table, 0, sizeof table);"},
    [FINDING_BAD_INDEX] =
        {"An array was indexed by name beyond its declared length. This check also sees|"
         "constant tables in flash, and arrays inside a structure.",
         "int a[4];|for (int i = 0; i <= 4; i++) a[i] = 0;",
         "int a[4];|for (int i = 0; i < 4; i++) a[i] = 0;"},
    [FINDING_OVERLAP] = {"memcpy, strcpy or one of their kin was given a source and a destination|"
                         "that overlap. The result depends on the order in which it copies.",
                         "memcpy(p + 1, p, 8);", "memmove(p + 1, p, 8);"},
    [FINDING_NULL] = {"An access or a call went to the first 4 KiB: NULL, or a member of a|"
                      "structure at NULL. Often a malloc failed, or a search found nothing.",
                      "int *p = malloc(n);|*p = 1;", "int *p = malloc(n);|if (p) *p = 1;"},
    [FINDING_CPU_FAULT] =
        {"The processor stopped: a wild pointer, a division by zero, a jump to what is|"
         "not code, or on a Cortex-M0 an unaligned access.",
         "int mean = total / count;", "int mean = count ? total / count : 0;"},
};

static void print_lines(const char *title, const char *text, int indent)
{
    say("%s", title);
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "|");
        say("%*s%.*s\n", indent, "", (int)length, text);
    }
}

static bool names(const char *word, const struct code *code)
{
    const char *digits = word + (*word == 'e');
    size_t whole = strlen(code->name), length = strlen(word);
    const char *tail = code->name + whole - MIN(length, whole);
    /* The end of a name will do, as in `leak` or `use-after-free`. */
    return (strcmp(word, tail) == 0 && (tail == code->name || tail[-1] == '-')) ||
           ((unsigned)format_parse_number(&digits) == code->number && !*digits);
}

void command_explain(struct call *call)
{
    char word[WORD_SIZE];
    bool is_about_one = words_next(&call->words, word);
    if (!words_done(&call->words))
        return;
    unsigned matches = 0;
    for (size_t kind = 0; is_about_one && kind < FINDING_KINDS; kind++)
        matches += names(word, &codes[kind]);
    for (size_t kind = 0; kind < FINDING_KINDS; kind++) {
        if (is_about_one && !names(word, &codes[kind]))
            continue;
        say("E%u %s\n", codes[kind].number, codes[kind].name);
        if (matches == 1) {
            print_lines("", cards[kind].what, 0);
            print_lines("wrong:\n", cards[kind].wrong, 4);
            print_lines("fix:\n", cards[kind].fix, 4);
            return;
        }
    }
    if (is_about_one && !matches)
        (void)words_fail(&call->words, "unknown code `%s`; `explain` lists them", word);
}
