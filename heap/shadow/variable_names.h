/* The way from an address to the name of the variable that lies there, or nearest to it. */
#pragma once

#include "heap/finding.h"

/* These fill in the variable's name and extent, where they can be found. */
void variable_locate_global(struct finding *finding);
void variable_locate_local(struct finding *finding);

/* The same in a guarded frame that starts at `frame`, by the compiler's description of it. */
void variable_locate_in_frame(struct finding *finding, addr_t frame, addr_t description);
