#include "kernel/report/report.h"

#include "hal/memory_map.h"
#include "kernel/ports/settings.h"
#include "kernel/report/codes.h"
#include "kernel/report/wording.h"
#include "kernel/tasks/task.h"

void report_level(void)
{
    if (SETTING(checks) == CHECKS_ALL)
        return;
    report_begin();
    report("note: --checks %s are not checked\n",
           SETTING(checks) == CHECKS_HEAP ? "heap: loads and stores" : "writes: loads");
    report_end(false);
}

void report_image(void)
{
    report("  image      ");
    console_print_image_id(CHANNEL_REPORT);
    report("\n");
}

void report_what(struct printer *printer, const struct finding *finding)
{
    bytes_t size = finding->size;
    addr_t address = finding->address;
    if (finding->kind == FINDING_LEAK)
        format(printer, "%u byte%s in %u block%s that nothing reaches", size, plural(size),
               finding->count, plural(finding->count));
    else if (finding->kind == FINDING_BAD_INDEX)
        format(printer, "index %d is outside %s", (int)address, finding->detail);
    else if (finding->kind == FINDING_MISALIGNED)
        format(printer, "%s at 0x%08x, which is no multiple of %u", finding->detail, address, size);
    else if (finding->kind == FINDING_MISMATCH)
        format(printer, finding->detail, address, size);
    else if (finding->kind == FINDING_OVERLAP)
        format(printer, "%s of %u byte%s from 0x%08x to 0x%08x", finding->detail, size,
               plural(size), finding->culprit, address);
    else if (finding->action == ACTION_OTHER)
        format(printer, address ? "%s at 0x%08x" : "%s", finding->detail, address);
    else if (finding->action == ACTION_FREE)
        format(printer, "free of 0x%08x", address);
    else
        format(printer, "%s of %u byte%s at 0x%08x",
               finding->action == ACTION_READ ? "read" : "write", size, plural(size), address);
}

static void describe_offset(struct printer *printer, const struct finding *finding)
{
    const struct block *block = &finding->block;
    bytes_t distance = finding->culprit - block->start;
    const char *relation = "into";
    if (finding->culprit < block->start) {
        distance = -distance;
        relation = "before";
    } else if (distance >= block->size && (distance || finding->action != ACTION_FREE)) {
        distance -= block->size;
        relation = "after";
    }
    format(printer, "%u byte%s %s %s %u-byte ", distance, plural(distance), relation,
           article_for(block->size), block->size);
}

void report_where(struct printer *printer, const struct finding *finding)
{
    static const char *const states[] = {"in use", "in quarantine", "reusable", "damaged"};
    static const char *const places[] = {
        [OBJECT_LOCAL] = "on the stack",
        [OBJECT_GLOBAL] = "among the globals",
        [OBJECT_STACK] = "on the stack",
        [OBJECT_CONSTANT] = "outside RAM: a literal, a constant or a wild pointer",
        [OBJECT_RESERVED] = "in Cordon's own memory",
    };
    enum object_kind object = finding->object;
    if (finding->kind == FINDING_LEAK)
        return;
    if (finding->block.state == BLOCK_REUSABLE) /* its bounds are not those of any payload */
        format(printer, "in a ");
    else if (finding->block.start)
        describe_offset(printer, finding);
    if (finding->source)
        format(printer, "%s", finding->source);
    else if (object == OBJECT_BLOCK)
        format(printer, "block that is %s", states[finding->block.state]);
    else if (finding->block.start)
        describe_variable(printer, finding);
    else if (object != OBJECT_NONE)
        format(printer, "%s", places[object]);
    else if (finding->manager)
        format(printer, "in no block of the heap");
}

static void visit_role(const char *role, site_t site, const site_t *callers, unsigned depth,
                       site_visitor *visit)
{
    if (site_kind(site) != SITE_COMMAND &&
        (site_kind(site) == SITE_NONE || !is_code(site_return_address(site))))
        return; /* none, or overwritten */
    visit(role, 0, site);
    for (unsigned i = 0; i < depth && site_kind(callers[i]) != SITE_NONE; i++)
        visit(role, i + 1, callers[i]);
}

void report_block_sites(const struct block *block, site_visitor *visit)
{
    visit_role("freed", block->freed, block->callers + block->depth, block->depth, visit);
    visit_role("allocated", block->allocated, block->callers, block->depth, visit);
}

void report_each_site(const struct finding *finding, const struct backtrace *backtrace,
                      site_visitor *visit)
{
    const char *role =
        finding->kind == FINDING_HEAP_CORRUPTION || finding->is_late ? "noticed" : "access";
    for (unsigned i = 0; i < backtrace->count; i++)
        visit(role, i, backtrace->frames[i]);
    if (finding->kind == FINDING_DEADLOCK)
        tasks.scheduler->visit_waiters(visit);
    visit_role("sent", finding->sent, NULL, 0, visit);
    report_block_sites(&finding->block, visit);
    visit_role("next", finding->next_allocated, NULL, 0, visit);
    visit_role("declared", finding->declared, NULL, 0, visit);
}

void report_site(const char *role, unsigned index, site_t site)
{
    if (site_kind(site) == SITE_COMMAND)
        report("  %-10s command %u\n", role, site_command(site));
    else
        report("  %-10s 0x%08x\n", index ? "" : role, site_instruction(site));
    const char *task = task_name_at(site);
    if (task)
        report("             in task `%s`\n", task);
}

void report_backtrace(const char *role, const struct backtrace *backtrace)
{
    for (unsigned i = 0; i < backtrace->count; i++)
        report_site(role, i, backtrace->frames[i]);
}

void report_as_text(const struct finding *finding, const struct backtrace *backtrace)
{
    const struct code *code = &codes[finding->kind];
    struct printer *printer = PRINTER_TO(CHANNEL_REPORT);
    report_begin();
    report("error[E%u] %s: ", code->number, code->name);
    report_what(printer, finding);
    if (finding->kind != FINDING_LEAK && (finding->object || finding->manager || finding->source))
        report("\n  ");
    report_where(printer, finding);
    report("\n");
    report_each_site(finding, backtrace, report_site);
    report("  hint: %s`explain E%u` says more\n", hint_for(finding), code->number);
    report_end(site_kind(finding->site) == SITE_CODE ||
               site_kind(finding->block.allocated) == SITE_CODE);
}
