/* Evaluates a script with Duktape. Link with its duktape.c. */
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char script[] =
    "function tree(d) { return d ? {l: tree(d - 1), r: tree(d - 1)} : {}; }\n"
    "function count(t) { return t.l ? 1 + count(t.l) + count(t.r) : 1; }\n"
    "var words = [], seen = {}, caught = 0;\n"
    "for (var i = 0; i < 300; i++) words.push((i * 7919 % 1009).toString(36) + '-' + i % 7);\n"
    "words.sort();\n"
    "words.forEach(function (w) { var k = /-(\\d)/.exec(w)[1]; seen[k] = (seen[k] | 0) + 1; });\n"
    "for (i = 0; i < 20; i++) try { null.x; } catch (e) { caught++; }\n"
    "var copy = JSON.parse(JSON.stringify({words: words, seen: seen}));\n"
    "[count(tree(7)), copy.words[150], JSON.stringify(copy.seen), caught, 1 / 3].join(' ');\n";

int main(void)
{
    duk_context *context = duk_create_heap_default();
    if (!context || duk_peval_string(context, script))
        return 1;
    char *answer = strdup(duk_safe_to_string(context, -1)); // @allocated
    duk_destroy_heap(context);
    puts(answer);
    free(answer); // @freed
#ifdef PLANTED
    return answer[0]; // @access
#endif
    return 0;
}
