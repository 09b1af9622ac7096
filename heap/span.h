/* Spans: how memory that belongs to a manager other than the default one is recognised. */
#pragma once

#include "heap/manager.h"

/* Such memory starts with this. A mark in the shadow leads to it, so it is forgotten when the stack
 * frame or the block around it dies. */
struct span {
    addr_t next, carved; /* the owner's to use */
    addr_t end;
    struct manager *owner;
};

_Static_assert(sizeof(struct span) % MIN_ALIGN == 0, "what follows a span is aligned");

/* Makes `range`, whose ends are multiples of 8, a span, all poisoned. */
struct span *span_create(struct range range, struct manager *owner);

/* Unmarks a span and leaves `code` in all its shadow. */
void span_destroy(struct span *span, int code);

/* The innermost span that holds `address`, or NULL. */
struct span *span_of(addr_t address);

/* The same without a search, for an address marked SHADOW_OBJECT. NULL for any other. */
struct span *span_of_object(addr_t start);
