/* Asking the `cordon` command to work on the host's files. docs/protocol.md has the requests. */
#pragma once

#include "hal/machine.h"

/* Each returns the host's answer, or -1 with errno set. None is for an interrupt handler. */

/* `other_path` may be NULL. */
int host_call_on_paths(const char *verb, const char *path, const char *other_path, int first,
                       int second);
int host_call(const char *verb, int file, int first, int second);

/* The answer is how many bytes were moved. `path`, if it is not NULL, stands in for `file`. */
int host_send(int file, const void *bytes, bytes_t size);
int host_receive(const char *verb, int file, const char *path, void *bytes, bytes_t size);
