#include "heap/guarded/quarantine.h"

#include "heap/guarded/header.h"

void quarantine_push(struct quarantine *quarantine, addr_t start, bytes_t size)
{
    ASSERT(irq_is_masked());
    if (quarantine->newest)
        header_link(header_of(quarantine->newest), start);
    else
        quarantine->oldest = start;
    quarantine->newest = start;
    quarantine->bytes += size;
}

addr_t quarantine_pop(struct quarantine *quarantine, const struct chunks *chunks)
{
    ASSERT(irq_is_masked() && quarantine->oldest);
    addr_t start = quarantine->oldest;
    const struct header *header = header_of(start);
    addr_t next = header_next(header);
    bool is_last = start == quarantine->newest;
    if (unlikely(header->tag.state != CHUNK_QUARANTINED ||
                 (is_last ? next : !has_header(chunks, next))))
        return 0;

    quarantine->oldest = next;
    if (is_last)
        quarantine->newest = 0;
    quarantine->bytes -= chunk_size(chunk_of(start));
    return start;
}

void quarantine_abandon(struct quarantine *quarantine)
{
    ASSERT(irq_is_masked());
    quarantine->oldest = quarantine->newest = quarantine->bytes = 0;
}
