#include "kernel/scheduler/ownership.h"

#include "kernel/api/scope.h"
#include "kernel/malloc/observers.h"
#include "kernel/report/report.h"
#include "kernel/scheduler/spawn.h"
#include "kernel/scheduler/transfer.h"

LINKER_RANGE(cxx) /* its library, which allocates for the program, as a std::string does */

/* ---- The limit */

void ownership_recount_arenas(void)
{
    for (unsigned i = 0; i < deeds.capacity; i++)
        if (deeds.slots[i].key && deeds.slots[i].kind == DEED_ARENA)
            deeds_follow_arena(pointer_to(deeds.slots[i].key));
}

static bool is_within_limit(bytes_t more)
{
    return !current->limit ||
           (current->owned <= current->limit && more <= current->limit - current->owned);
}

static bool fits(bytes_t more)
{
    if (is_within_limit(more))
        return true;
    ownership_recount_arenas();
    if (current->collected) {
        bytes_t reached = scopes.bytes_collected_for(current->port);
        scheduler_set_collected(current, MIN(current->collected, reached));
    }
    return is_within_limit(more);
}

void ownership_check_limit(bytes_t more, site_t site)
{
    if (current->port && !current->port->statics && !fits(more))
        spawn_kill(CORDON_OUT_OF_MEMORY, site);
}

/* ---- malloc and free */

/* libc's own buffers outlast any task, and so does what initialises a static of C++. But libc also
 * grows the program's, as getline() does. */
static bool is_for_task(const struct heap_call *call, struct deed old)
{
    return site_kind(call->site) != SITE_NONE && scheduler_is_in_task() &&
           !current->port->statics && !current->port->is_ending &&
           (!site_is_in_runtime(call->site) || old.owner == current ||
            range_holds(layout_cxx(), site_return_address(call->site)));
}

/* Whether the task would own the block: by a deed of its own, or as a part of an arena. */
static bool would_own(struct manager *manager)
{
    return !manager || deeds_kind_in(manager) != DEED_LOAN ||
           deeds_look_up(address_of(manager)).owner == current;
}

static bool has_room_for_deed(void)
{
    if (deeds_reserve())
        return true;
    if (!deeds.has_run_out) {
        deeds.has_run_out = true;
        report_begin();
        report("note: out of memory: there is no room to say who owns one more block\n");
        report_end(false);
    }
    return false;
}

static void before_call(struct heap_call *call)
{
    addr_t key = call->manager ? deeds_key(call->manager, call->old) : call->old;
    struct deed old = deeds_look_up(key);
    if (call->size && call->manager && !transfer_may_use_arena(call->manager, call->site)) {
        call->is_refused = true;
    } else if (transfer_forbids(old)) {
        finding_raise_at(FINDING_USE_AFTER_TRANSFER, ACTION_FREE, call->old, call->site);
        call->is_refused = true;
    } else if (call->old && !call->size) {
        transfer_note_free(deeds_take(key));
    } else if (is_for_task(call, old) &&
               would_own(call->old ? heap_call_manager(call) : call->manager)) {
        bytes_t more = call->size - MIN(old.owner == current ? old.size : 0, call->size);
        if (!call->is_choosy)
            ownership_check_limit(more, call->site);
        call->is_refused = !fits(more) || !has_room_for_deed();
    }
}

static void after_call(const struct heap_call *call)
{
    struct deed old = deeds_take(call->old);
    struct deed deed = deeds_draw_up(call->manager, call->start, call->size);
    (void)deeds_take(deed.key); /* of what was here before, and went with its arena */
    if (deed.kind == DEED_LOAN)
        deeds_follow_arena(call->manager);
    if (is_for_task(call, old))
        deed.owner = current;
    else if (site_is_in_runtime(call->site))
        deed.owner = old.owner;
    if (deed.owner && deed.kind == DEED_COLLECTED)
        scheduler_set_collected(deed.owner, deed.owner->collected + deed.size);
    else if (deed.owner && deed.kind != DEED_LOAN)
        (void)deeds_enter(deed);
}

void ownership_forget(addr_t start)
{
    (void)deeds_take(start);
}

void ownership_start(void)
{
    static struct observer observer = {before_call, after_call};
    deeds = (struct deeds){0};
    observers_add(&observer);
}

void ownership_inherit(const struct cordon_task *ended)
{
    for (struct deed *deed = deeds.slots; deed < deeds.slots + deeds.capacity; deed++)
        if (deed->key && deed->owner == ended)
            deed->owner = current;
    current->owned += ended->owned;
    current->collected += ended->collected;
    deeds_shrink();
}
