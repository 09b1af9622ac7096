#include "monitor/shell/names.h"

#include <string.h>

#include "hal/mem.h"

#define PER_PAGE COUNT(((struct names *)0)->first)

static unsigned bucket_of(const struct names *names, const char *text)
{
    unsigned hash = 0;
    while (*text)
        hash = hash * 31 + (uint8_t)*text++;
    return hash % COUNT(names->buckets);
}

struct name *names_find(const struct names *names, const char *text)
{
    struct name *name = names->buckets[bucket_of(names, text)];
    while (name && strcmp(name->text, text) != 0)
        name = name->next;
    return name;
}

bool names_reserve(struct names *names)
{
    if (!names->page && !names->count)
        names->page = names->first;
    else if (!names->page && !names->fixed)
        names->page = pointer_to(mem_map(sizeof names->first));
    return names->page;
}

void names_set(struct names *names, const char *text, addr_t value)
{
    struct name *name = names_find(names, text);
    if (!name) {
        struct name **bucket = &names->buckets[bucket_of(names, text)];
        name = &names->page[names->count++ % PER_PAGE];
        memcpy(name->text, text, strlen(text) + 1);
        name->next = *bucket;
        *bucket = name;
        if (names->count % PER_PAGE == 0)
            names->page = NULL;
    }
    name->value = value;
}

const struct name *names_next(const struct names *names, const struct name *name)
{
    if (name && name->next)
        return name->next;
    for (unsigned i = name ? bucket_of(names, name->text) + 1 : 0; i < COUNT(names->buckets); i++)
        if (names->buckets[i])
            return names->buckets[i];
    return NULL;
}
