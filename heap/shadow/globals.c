#include "heap/shadow/globals.h"

void globals_guard(void)
{
    EACH_GLOBAL (global) {
        addr_t last = round_down(global_gap(global), GRANULE);
        if (is_shadowed(last)) {
            shadow_poison(last, global_end(global) - last, SHADOW_GLOBAL_GAP);
            shadow_open(last, global_gap(global) - last);
        }
    }
    gap_tables_make();
}

const struct global *global_holding(addr_t address)
{
    EACH_GLOBAL (global)
        if (address - global->start < global->size)
            return global;
    return NULL;
}

bool is_null(addr_t address)
{
    if (address >= linker_value(cordon_null_end))
        return false;
    EACH_GLOBAL (global)
        if (global->start <= address)
            return false;
    return true;
}
