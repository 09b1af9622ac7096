/* Serves the requests of hal/emulator.h. */
#pragma once

/* The request is in r0, and its arguments in r1 and r2. */
void requests_serve(void);
