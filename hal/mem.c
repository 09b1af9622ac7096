#include "hal/mem.h"

#include "hal/irq.h"

/* Unmapped pages between mapped ones form a list in address order, kept in those pages. */
struct hole {
    addr_t next;
    bytes_t size;
};

struct mem mem;

static struct hole *hole_at(addr_t address)
{
    return pointer_to(address);
}

void mem_init(struct range region)
{
    mem.region = region;
    mem.bottom_end = region.start;
    mem.top_start = region.end;
    mem.holes = 0;
    mem.lenders = NULL;
    mem.lower_bottom = NULL;
}

void mem_on_shortage(struct mem_lender *lender)
{
    irq_state state = irq_lock();
    struct mem_lender **link = &mem.lenders;
    while (*link && *link != lender)
        link = &(*link)->next;
    if (!*link) {
        lender->next = NULL;
        *link = lender;
    }
    irq_unlock(state);
}

static bool reclaim(void)
{
    struct mem_lender *lender = mem.lenders;
    while (lender && !lender->reclaim(lender))
        lender = lender->next;
    return lender;
}

bool mem_map_bottom(addr_t end)
{
    bool fits;
    do {
        irq_state state = irq_lock();
        fits = end <= mem.top_start;
        if (fits)
            mem.bottom_end = MAX(mem.bottom_end, end);
        irq_unlock(state);
    } while (!fits && reclaim());
    return fits;
}

/* The link to the first hole of at least that size; or the list's last, which is 0. */
static addr_t *find_hole(bytes_t least)
{
    addr_t *link = &mem.holes;
    while (*link && hole_at(*link)->size < least)
        link = &hole_at(*link)->next;
    return link;
}

static addr_t take_pages(bytes_t size)
{
    addr_t *link = find_hole(size), start = *link;
    if (start) {
        struct hole *hole = hole_at(start);
        hole->size -= size;
        if (hole->size == 0)
            *link = hole->next;
        return start + hole->size;
    }
    if (size > mem_untouched())
        return 0;
    mem.top_start -= size;
    return mem.top_start;
}

addr_t mem_map_spare(bytes_t size)
{
    irq_state state = irq_lock();
    addr_t start = take_pages(round_up(size, MEM_PAGE));
    irq_unlock(state);
    return start;
}

addr_t mem_map(bytes_t size)
{
    if (size == 0 || size > mem.region.end - mem.region.start)
        return 0;
    addr_t start;
    do
        start = mem_map_spare(size);
    while (!start && reclaim());
    if (!start && mem.lower_bottom && mem.lower_bottom(mem.top_start - round_up(size, MEM_PAGE)))
        start = mem_map_spare(size);
    return start;
}

struct range mem_map_hole(bytes_t least)
{
    struct range pages = {0};
    irq_state state = irq_lock();
    addr_t *link = find_hole(least);
    if (*link) {
        pages = (struct range){*link, *link + hole_at(*link)->size};
        *link = hole_at(*link)->next;
    }
    irq_unlock(state);
    return pages;
}

void mem_unmap(addr_t start, bytes_t size)
{
    addr_t end = start + round_up(size, MEM_PAGE);
    irq_state state = irq_lock();
    addr_t *link = &mem.holes;
    while (*link && *link + hole_at(*link)->size < start)
        link = &hole_at(*link)->next;
    while (*link && *link <= end) { /* absorb the holes on both sides */
        start = MIN(start, *link);
        end = MAX(end, *link + hole_at(*link)->size);
        *link = hole_at(*link)->next;
    }
    if (start == mem.top_start) {
        mem.top_start = end;
    } else {
        *hole_at(start) = (struct hole){*link, end - start};
        *link = start;
    }
    irq_unlock(state);
}
