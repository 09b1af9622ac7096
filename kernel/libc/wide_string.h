#pragma once

#include <wchar.h>

#include "heap/site.h"

/* wcsnlen(), with the letters that it reads checked. */
size_t wide_length_up_to(const wchar_t *text, size_t most, site_t site);
