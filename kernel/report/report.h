/* Turns a finding into words. Allocates nothing, and reads nothing that a program can damage
 * except the sites themselves. */
#pragma once

#include "heap/finding.h"
#include "kernel/console/console.h"
#include "kernel/report/backtrace.h"

#define report(...) console_print(CHANNEL_REPORT, __VA_ARGS__)

/* Every report stands between these two. The port supplies them, and on a plain terminal the second
 * names the image that the report's addresses belong to, with the third. */
void report_begin(void);
void report_end(bool has_sites);
void report_image(void);

/* Says once, at the start, what the level of checks leaves out. The default level needs no word. */
void report_level(void);

void report_as_text(const struct finding *finding, const struct backtrace *backtrace);

/* The two sentences of a report, without their line ends. The second may be empty. */
void report_what(struct printer *printer, const struct finding *finding);
void report_where(struct printer *printer, const struct finding *finding);

/* `index` counts the frames of one role, innermost first. */
typedef void site_visitor(const char *role, unsigned index, site_t site);

void report_each_site(const struct finding *finding, const struct backtrace *backtrace,
                      site_visitor *visit);
void report_block_sites(const struct block *block, site_visitor *visit);

/* A site_visitor that prints one line. */
void report_site(const char *role, unsigned index, site_t site);
void report_backtrace(const char *role, const struct backtrace *backtrace);
