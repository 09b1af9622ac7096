#include "kernel/scheduler/transfer.h"

#include "hal/irq.h"
#include "heap/arena/arena.h"
#include "heap/objects/refcount.h"
#include "kernel/api/scope.h"
#include "kernel/report/verdict.h"

/* A root, or a field of a counted object. */
static bool is_counted_slot(const addr_t *slot, struct manager *counted)
{
    const struct cordon_scope *root = scopes.roots;
    while (root && root->subject != slot)
        root = root->next;
    return root || (is_shadowed(address_of(slot)) && manager_of(address_of(slot)) == counted);
}

/* Why it cannot be sent, or NULL. */
static const char *obstacle(const struct manager *manager, struct deed deed)
{
    if (deed.kind == DEED_COLLECTED)
        return "a send of a collected object, which may move";
    if (deed.kind == DEED_ARENA && scope_is_open_over(manager))
        return "a send of an open scope's arena";
    return NULL;
}

static bool refuse(enum finding_kind kind, const char *why, addr_t start, site_t site)
{
    finding_raise(
        &(struct finding){kind, ACTION_OTHER, site, start, .culprit = start, .detail = why});
    return false;
}

static bool is_sender(struct deed deed)
{
    return !irq_active() && site_task(deed.sent) == (current->port ? current->port->number : 0);
}

bool transfer_forbids(struct deed deed)
{
    if (site_kind(deed.sent) == SITE_NONE || deed.owner == current)
        return false;
    bool is_in_channel = !deed.owner && deed.kind != DEED_SPENT;
    bool is_labs = site_kind(deed.sent) == SITE_COMMAND; /* which does not say its task */
    return is_in_channel || is_labs || is_sender(deed);
}

void transfer_note_free(struct deed deed)
{
    if (deed.kind == DEED_BLOCK && site_kind(deed.sent) == SITE_CODE && !irq_active() &&
        !is_sender(deed))
        (void)deeds_enter((struct deed){deed.key, 0, DEED_SPENT, NULL, deed.sent});
}

bool transfer_may_use_arena(struct manager *arena, site_t site)
{
    struct deed deed = deeds_look_up(address_of(arena));
    return deed.kind != DEED_ARENA || deed.owner ||
           refuse(FINDING_USE_AFTER_TRANSFER, "a use of an arena",
                  address_of(as_arena(arena)->first), site);
}

static void close_block(const struct block *block, void *unused)
{
    (void)unused;
    if (block->state == BLOCK_ALLOCATED)
        shadow_poison(block->start, block->size, SHADOW_SENT);
}

/* A heap without guards keeps whole granules open. */
static void open_block(const struct block *block, void *manager)
{
    bool is_exact = ((struct manager *)manager)->ops->guards;
    if (block->state == BLOCK_ALLOCATED && *shadow_of(block->start) == SHADOW_SENT)
        shadow_open(block->start, is_exact ? block->size : round_up(block->size, GRANULE));
}

/* Visits the block, or each object of an arena. */
static void visit_sent(struct manager *manager, struct deed deed, block_visitor *visit)
{
    struct block block = {BLOCK_ALLOCATED, .start = deed.key};
    if (deed.kind == DEED_ARENA)
        manager->ops->walk(manager, visit, manager);
    else if (manager->ops->size_of(manager, block.start, &block.size))
        visit(&block, manager);
}

bool transfer_give_up(const addr_t *slot, site_t site)
{
    addr_t start = *slot;
    struct manager *manager = is_shadowed(start) ? manager_of(start) : NULL;
    bytes_t size = 0;
    bool is_arena = manager && deeds_key(manager, start) != start;
    if (is_arena ? as_arena(manager)->released
                 : !manager || !manager->ops->size_of(manager, start, &size)) {
        if (is_arena || (manager && *shadow_of(start) == SHADOW_FREED))
            return refuse(FINDING_USE_AFTER_FREE, "a send", start, site);
        return refuse(FINDING_INVALID_FREE, "a send of no block", start, site);
    }
    struct deed deed = deeds_draw_up(manager, start, size);
    if (transfer_forbids(deeds_look_up(deed.key)))
        return refuse(FINDING_USE_AFTER_TRANSFER, "a send", start, site);
    if (obstacle(manager, deed))
        return refuse(FINDING_INVALID_FREE, obstacle(manager, deed), start, site);

    struct deed earlier = deeds_take(deed.key);
    if (earlier.key && !manager->ops->guards)
        deed.size = earlier.size; /* as it was asked for, which such a heap forgets */
    deed.sent = task_site(site);
    if (!deeds_enter(deed))
        verdict_refuse("the region has no room left to say who owns a block");
    if (deed.kind == DEED_COUNTED && !(COUNT_OF(start) && is_counted_slot(slot, manager)))
        COUNT_OF(start)++; /* the channel has a share: the slot's, if that had one */
    visit_sent(manager, deed, close_block);
    return true;
}

bytes_t transfer_size(addr_t start)
{
    return deeds_look_up(deeds_key(manager_of(start), start)).size;
}

void transfer_take(addr_t start)
{
    struct manager *manager = manager_of(start);
    struct deed deed = deeds_take(deeds_key(manager, start));
    if (!deed.key)
        return; /* its arena has been reset, and the receiver's first use will say so */
    deed.owner = current;
    (void)deeds_enter(deed);
    if (deed.kind == DEED_COUNTED)
        COUNT_OF(start)--; /* like a new one, it is to be assigned to a slot */
    visit_sent(manager, deed, open_block);
}

void transfer_explain(struct finding *finding)
{
    if (finding->kind != FINDING_USE_AFTER_TRANSFER)
        return;
    addr_t start = finding->block.start ? finding->block.start : finding->address;
    struct deed deed = deeds_look_up(start), arena = deeds_look_up(address_of(manager_of(start)));
    finding->sent = !deed.key || (deed.owner && arena.key && !arena.owner) ? arena.sent : deed.sent;
}
