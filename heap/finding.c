/* Finds out which block or variable a finding is about. */
#include "heap/finding.h"

#include "hal/mem.h"
#include "heap/manager.h"
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/variable_names.h"

void finding_raise_at(enum finding_kind kind, enum action action, addr_t address, site_t site)
{
    struct finding finding = {
        .kind = kind, .action = action, .site = site, .address = address, .culprit = address};
    finding_raise(&finding);
}

void finding_raise_damage(const char *detail, addr_t address, site_t site)
{
    struct finding finding = {FINDING_HEAP_CORRUPTION, ACTION_OTHER,    site, address,
                              .culprit = address,      .detail = detail};
    finding_raise(&finding);
}

static void locate_block(struct finding *finding, struct manager *owner)
{
    addr_t culprit = finding->culprit;
    const struct block *block = &finding->block;
    finding->manager = owner->ops->name;
    /* A stale pointer has nothing to do with the blocks that are now near it. */
    if (manager_locate(owner, culprit, &finding->block) &&
        (finding->kind != FINDING_USE_AFTER_FREE || range_holds(block->extent, culprit)))
        finding->object = OBJECT_BLOCK;
    /* In a block's last granule, the shadow cannot say which of two ends was passed. */
    if (finding->kind == FINDING_HEAP_OVERFLOW && block->state == BLOCK_ALLOCATED &&
        culprit - block->start < block->size && !shadow_is_poison(*shadow_of(culprit)))
        finding->kind = FINDING_CONTAINER_OVERFLOW;
}

/* A local of a deleted task counts as part of its stack, if that has been freed. */
static addr_t freed_stack_of(addr_t local)
{
    addr_t frame = fake_frames_find(local), stack = frame ? frame_at(frame)->stack : 0;
    return is_shadowed(stack) && *shadow_of(stack) == SHADOW_FREED ? stack : 0;
}

void finding_locate(struct finding *finding)
{
    if (finding->object != OBJECT_NONE || finding->culprit < NULL_PAGE)
        return;
    if (finding->kind == FINDING_USE_AFTER_RETURN && freed_stack_of(finding->culprit)) {
        finding->kind = FINDING_USE_AFTER_FREE;
        finding->culprit = freed_stack_of(finding->culprit);
    }
    addr_t culprit = finding->culprit;
    enum finding_kind kind = finding->kind;
    const struct annex *annex = annex_of(culprit);
    struct manager *owner = is_shadowed(culprit) ? manager_of(culprit) : default_manager;
    if (kind == FINDING_STACK_BUFFER_OVERFLOW || kind == FINDING_USE_AFTER_SCOPE ||
        (!annex && owner == default_manager && fake_frames_find(culprit))) {
        finding->object = OBJECT_LOCAL; /* even where a task's stack is a block */
        variable_locate_local(finding);
    } else if (owner != default_manager) {
        locate_block(finding, owner);
    } else if (annex || range_holds(mem_region(), culprit)) {
        locate_block(finding, annex ? annex->manager : owner);
    } else if (range_holds(layout_reserved(), culprit)) {
        finding->object = OBJECT_RESERVED;
    } else if (kind == FINDING_GLOBAL_OVERFLOW || range_holds(layout_globals(), culprit)) {
        finding->object = OBJECT_GLOBAL;
        variable_locate_global(finding);
    } else if (is_shadowed(culprit)) {
        finding->object = OBJECT_STACK;
    } else if (finding->action == ACTION_FREE) {
        finding->object = OBJECT_CONSTANT;
    }
}
