#include "heap/site.h"

site_t site_with_task(site_t site, unsigned task)
{
    unsigned halfwords = (site.word - layout_code().start) / 2;
    if (halfwords >> TASK_SITE_BITS || site_kind(site) != SITE_CODE)
        return site;
    return (site_t){FIRST_TASK_SITE | task << TASK_SITE_BITS | halfwords};
}

unsigned site_task(site_t site)
{
    unsigned task = (site.word - FIRST_TASK_SITE) >> TASK_SITE_BITS;
    return task < TASK_NUMBERS ? task : 0;
}

addr_t site_return_address(site_t site)
{
    unsigned halfwords = site.word % (1U << TASK_SITE_BITS);
    return site_task(site) ? layout_code().start + 2 * halfwords + 1 : site.word;
}
