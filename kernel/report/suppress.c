#include "kernel/report/suppress.h"

#include "kernel/ports/port.h"
#include "kernel/ports/settings.h"

enum answer {
    ANSWER_NONE,
    ANSWER_STANDS,
    ANSWER_SUPPRESSED,
    ANSWER_ALWAYS_SUPPRESSED, /* by its callers, whatever block it is about */
};

PUBLIC volatile uint8_t cordon_host_answer;

static unsigned keys[3]; /* the first is that of the finding at hand */

bool suppress_remembers(const struct finding *finding, const struct backtrace *backtrace)
{
    keys[0] = finding->kind + 1;
    for (unsigned i = 0; i < backtrace->count; i++)
        keys[0] = keys[0] * 0x9E3779B1U + site_key(backtrace->frames[i]);
    return keys[0] == keys[1] || keys[0] == keys[2];
}

bool suppress_asks_host(void)
{
    if (!SETTING(asks_host))
        return false;
    port_pause();
    while (cordon_host_answer == ANSWER_NONE) {
    }
    port_resume();
    enum answer answer = cordon_host_answer;
    cordon_host_answer = ANSWER_NONE;
    for (unsigned i = COUNT(keys) - 1; answer == ANSWER_ALWAYS_SUPPRESSED && i; i--)
        keys[i] = keys[i - 1];
    return answer != ANSWER_STANDS;
}
