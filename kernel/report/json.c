#include "kernel/report/json.h"

#include <string.h>

#include "heap/manager.h"
#include "kernel/report/codes.h"
#include "kernel/report/report.h"
#include "kernel/tasks/task.h"

static void write_escaped(struct printer *self, const char *text, size_t length)
{
    (void)self;
    for (const uint8_t *byte = (const uint8_t *)text; length--; byte++)
        json(*byte < ' ' || *byte == '"' || *byte == '\\' ? "\\u%04x" : "%c", *byte);
}

static bool has_site;

static void write_site(const char *role, unsigned index, site_t site)
{
    (void)index;
    json("%s{\"role\":\"%s\",", has_site ? "," : "", role);
    const char *task = task_name_at(site);
    if (task) {
        json("\"task\":\"");
        write_escaped(NULL, task, strlen(task));
        json("\",");
    }
    if (site_kind(site) == SITE_COMMAND)
        json("\"command\":%u}", site_command(site));
    else
        json("\"address\":%u}", site_instruction(site));
    has_site = true;
}

void json_finding(const struct finding *finding, const struct backtrace *backtrace)
{
    static const char *const actions[] = {"read", "write", "free", "other"};
    static const char *const states[] = {"allocated", "quarantined", "reusable", "damaged"};
    struct printer escaped = {write_escaped, 0};
    json("{\"finding\":{\"code\":\"E%u\",\"kind\":\"%s\",\"message\":\"",
         codes[finding->kind].number, codes[finding->kind].name);
    report_what(&escaped, finding);
    json("\",\"where\":\"");
    report_where(&escaped, finding);
    json("\",\"action\":\"%s\",\"address\":%u,\"size\":%u,", actions[finding->action],
         finding->address, finding->size);
    if (finding->kind == FINDING_LEAK)
        json("\"blocks\":%u,", finding->count);
    if (site_kind(finding->declared) == SITE_CODE) {
        json("\"local\":{\"frame_offset\":%d,\"name\":\"", finding->frame_offset);
        write_escaped(&escaped, finding->name, finding->name_length);
        json("\"},");
    }
    if (finding->object == OBJECT_BLOCK)
        json("\"block\":{\"manager\":\"%s\",\"address\":%u,\"size\":%u,\"state\":\"%s\"},",
             finding->manager, finding->block.start, finding->block.size,
             states[finding->block.state]);
    json("\"sites\":[");
    has_site = false;
    report_each_site(finding, backtrace, write_site);
    json("]}}\n");
}

void json_heap_totals(void)
{
    struct totals totals;
    manager_totals(default_manager, &totals);
    json("{\"heap\":{\"manager\":\"%s\",\"limit\":%u,\"carved\":%u,\"budget\":%u,\"payload\":%u",
         default_manager->ops->name, totals.bounds.limit, totals.bounds.bump - totals.bounds.base,
         totals.bounds.budget, totals.payload);
    static const char *const states[] = {"allocated", "quarantined", "reusable"};
    for (unsigned state = 0; state < COUNT(states); state++)
        json(",\"%s\":{\"blocks\":%u,\"bytes\":%u}", states[state], totals.blocks[state],
             totals.bytes[state]);
    json("}}\n");
}
