/* The settings of a textbook allocator, as text: "fit=best order=address classes=16,64,256". */
#include <string.h>

#include "hal/irq.h"
#include "heap/textbook/core.h"

static bool skip(const char **text, const char *word)
{
    bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found)
        *text += strlen(word);
    return found;
}

static bool read_size(const char **text, bytes_t *size)
{
    for (*size = 0; **text >= '0' && **text <= '9' && *size < 1U << 26; ++*text)
        *size = *size * 10 + (bytes_t)(**text - '0');
    return *size >= SMALLEST_BLOCK && *size <= 1U << 26 && *size % MIN_ALIGN == 0;
}

static bool read_classes(const char **text, bytes_t classes[MOST_CLASSES])
{
    memset(classes, 0, MOST_CLASSES * sizeof *classes);
    for (unsigned i = 0; i < MOST_CLASSES - 1; i++) {
        if (!read_size(text, &classes[i]) || (i && classes[i] <= classes[i - 1]))
            return false;
        if (!skip(text, ","))
            return true;
    }
    return false;
}

static const char *read_setting(const char **text, struct textbook_settings *settings,
                                const struct policy *policy)
{
    if (skip(text, "fit=first"))
        settings->fit = FIRST_FIT;
    else if (skip(text, "fit=next"))
        settings->fit = NEXT_FIT;
    else if (skip(text, "fit=best"))
        settings->fit = BEST_FIT;
    else if (skip(text, "order=lifo"))
        settings->order = LIFO_ORDER;
    else if (skip(text, "order=address"))
        settings->order = ADDRESS_ORDER;
    else if (skip(text, "chunk="))
        return read_size(text, &settings->chunk) ? NULL : "chunk is a multiple of 8, from 16 up";
    else if (skip(text, "split="))
        return read_size(text, &settings->split) ? NULL : "split is a multiple of 8, from 16 up";
    else if (!skip(text, "classes="))
        return "the settings are fit (first, next, best), order (lifo, address), chunk, split "
               "and classes";
    else if (!policy->has_classes)
        return "only `segregated` has size classes";
    else if (!read_classes(text, settings->classes))
        return "classes are at most 23 rising multiples of 8, from 16 up";
    return NULL;
}

const char *textbook_configure(struct textbook *heap, const char *text)
{
    struct textbook_settings settings = heap->settings;
    while (*text) {
        const char *problem =
            skip(&text, " ") ? NULL : read_setting(&text, &settings, heap->policy);
        if (problem)
            return problem;
    }

    irq_state state = irq_lock();
    heap->settings = settings;
    heap->rover = 0;
    memset(heap->lists, 0, sizeof heap->lists);
    for (addr_t block = first_block(heap); has_sound_size(heap, block); block = block_after(block))
        if (!is_allocated(block))
            heap->policy->insert(heap, block);
    irq_unlock(state);
    return NULL;
}
