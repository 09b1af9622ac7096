/* The `fatal` capability: how this machine stops. */
#pragma once

/* Everything written to `io` still goes out. */
_Noreturn void fatal_stop(int status);
