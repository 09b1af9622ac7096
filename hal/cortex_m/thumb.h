/* Reading calls in Thumb code. A return address is odd, and lies just past its call. */
#pragma once

#include "hal/machine.h"

/* The function that the BL instruction before `return_address` calls, or 0 if there is none. */
addr_t thumb_callee(addr_t return_address);

/* Whether the code shortly before `return_address` takes the address of VTOR, the register that
 * says where the vector table is. */
bool thumb_follows_vtor(addr_t return_address);

/* Whether a BL or a BLX comes before it. */
bool thumb_follows_call(addr_t return_address);
