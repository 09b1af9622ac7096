#include "kernel/ports/settings.h"

#define DEFINE_SETTING(name)                                                                       \
    extern const char cordon_##name[];                                                             \
    const unsigned cordon_setting_##name = (unsigned)cordon_##name;

EACH_SETTING(DEFINE_SETTING)
