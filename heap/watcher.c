#include "heap/watcher.h"

#include "heap/shadow/codes.h"

struct watcher *watcher;

void watcher_tell(enum change change, addr_t start, bytes_t size, bytes_t header, site_t site)
{
    struct range extent = {start - header, start + (header ? round_up(size, GRANULE) : size)};
    watcher->tell(change, &(struct block){.extent = extent, start, size}, site);
}
