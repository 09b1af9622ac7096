#pragma once

/* Where there is an MPU: makes the code read-only, and the null page inaccessible.
 * That traps what no hook sees, such as accesses by assembly or a prebuilt library. */
void mpu_protect(void);
