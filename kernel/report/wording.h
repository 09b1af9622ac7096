/* The words of a report that only add detail. */
#pragma once

#include "heap/finding.h"
#include "kernel/console/format.h"

/* A few words of advice that end in "; ", or none. */
const char *hint_for(const struct finding *finding);

/* "a" or "an". */
const char *article_for(unsigned number);

/* Says which variable the finding is about. */
void describe_variable(struct printer *printer, const struct finding *finding);
