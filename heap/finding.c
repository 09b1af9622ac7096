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

void finding_locate(struct finding *finding)
{
    addr_t culprit = finding->culprit;
    if (finding->object != OBJECT_NONE || culprit < NULL_PAGE)
        return;
    if (!is_shadowed(culprit)) {
        if (finding->action == ACTION_FREE) {
            finding->object = OBJECT_CONSTANT;
        } else if (finding->kind == FINDING_GLOBAL_OVERFLOW) {
            finding->object = OBJECT_GLOBAL;
            variable_locate_global(finding);
        }
        return;
    }
    struct manager *owner = manager_of(culprit);
    bool in_frame = finding->kind == FINDING_STACK_BUFFER_OVERFLOW ||
                    finding->kind == FINDING_USE_AFTER_SCOPE; /* a task's stack may be a block */
    if (in_frame || (owner == default_manager && fake_frames_find(culprit))) {
        finding->object = OBJECT_LOCAL;
        variable_locate_local(finding);
    } else if (owner != default_manager || range_holds(mem_region(), culprit)) {
        finding->manager = owner->ops->name;
        /* A stale pointer has nothing to do with the blocks that are now near it. */
        if (manager_locate(owner, culprit, &finding->block) &&
            (finding->kind != FINDING_USE_AFTER_FREE ||
             range_holds(finding->block.extent, culprit)))
            finding->object = OBJECT_BLOCK;
        /* In a block's last granule, the shadow cannot say which of the two ends was passed. */
        if (finding->kind == FINDING_HEAP_OVERFLOW && finding->block.state == BLOCK_ALLOCATED &&
            owner == default_manager && culprit - finding->block.start < finding->block.size &&
            !shadow_is_poison(*shadow_of(culprit)))
            finding->kind = FINDING_CONTAINER_OVERFLOW;
    } else if (range_holds(layout_reserved(), culprit)) {
        finding->object = OBJECT_RESERVED;
    } else if (range_holds(layout_globals(), culprit)) {
        finding->object = OBJECT_GLOBAL;
        variable_locate_global(finding);
    } else {
        finding->object = OBJECT_STACK;
    }
}
