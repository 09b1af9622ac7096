#include "heap/guarded/validate.h"

inline bool has_header(const struct chunks *chunks, addr_t start)
{
    return chunks_could_start(chunks, chunk_of(start)) && shadow_of(start)[-1] == SHADOW_HEADER;
}

inline bool is_allocated(const struct guarded *heap, addr_t start)
{
    return has_header(&heap->chunks, start) && header_is_allocated(header_of(start));
}

HOT bool is_canary(addr_t address)
{
    const uint8_t *byte = pointer_to(address), *end = byte + 4;
    if (HAS_UNALIGNED_ACCESS)
        return UNALIGNED_WORD(byte) == CANARY;
    while (byte < end && *byte == (uint8_t)CANARY)
        byte++;
    return byte == end;
}

/* A canary has 4 to 11 bytes. Three words, which may overlap, cover its start, middle and end. */
HOT bool canary_is_intact(addr_t start, bytes_t size)
{
    addr_t end = start + size, trailer = address_of(trailer_of(start, size));
    return WORD(trailer) == CANARY && is_canary(end) && is_canary(end + (trailer - end) / 2);
}

/* Whether `previous` is anything but a block in use that ends at this one with a damaged canary. */
__attribute__((noinline)) static bool is_no_culprit(const struct guarded *heap, addr_t previous,
                                                    addr_t start)
{
    return !is_allocated(heap, previous) || previous + chunk_size(chunk_of(previous)) != start ||
           canary_is_intact(previous, payload_size(heap, previous));
}

/* The canary of the block before this one, if that is in use. The shadow says where it begins,
 * unless the block is wide, or is a vector's and not full. */
HOT bool neighbour_is_intact(const struct guarded *heap, addr_t start)
{
    addr_t last_granule = start - heap->overhead - GRANULE;
    uint8_t used = *shadow_of(last_granule);
    if (shadow_is_poison(used))
        return chunk_of(start) > heap->wide_top ||
               is_no_culprit(heap, WORD(chunk_of(start) - 4), start);
    return likely(is_canary(last_granule + (used ? used : GRANULE))) ||
           is_no_culprit(
               heap, shadow_find_below(last_granule, heap->chunks.first, SHADOW_HEADER) + GRANULE,
               start);
}

inline bool guards_are_intact(const struct guarded *heap, addr_t start)
{
    ASSERT(irq_is_masked());
    return canary_is_intact(start, payload_size(heap, start)) && neighbour_is_intact(heap, start);
}

bool is_quarantined(const struct guarded *heap, addr_t start)
{
    if (!has_header(&heap->chunks, start))
        return false;
    const struct header *header = header_of(start);
    addr_t next = header_next(header);
    return header->tag.state == CHUNK_QUARANTINED && (!next || has_header(&heap->chunks, next)) &&
           payload_size(heap, start) < heap->chunks.bump - start;
}
