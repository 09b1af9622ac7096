/* <dirent.h>. The host gives a folder's entries in the order of their names. */
#include <dirent.h>
#include <fcntl.h>
#include <stddef.h>

#include "kernel/libc/checks.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/board/host.h"

struct __directory {
    int file;
    struct dirent entry;
};

PUBLIC WEAK DIR *opendir(const char *path)
{
    (void)libc_length(path, CALLER);
    DIR *folder = allocate(sizeof *folder, MIN_ALIGN, CALLER);
    if (folder && (folder->file = host_call_on_paths("open", path, NULL, _FDIRECTORY, 0)) < 0) {
        release(folder, CALLER);
        return NULL;
    }
    return folder;
}

PUBLIC WEAK struct dirent *readdir(DIR *folder)
{
    if (!libc_writes(folder, sizeof *folder, CALLER))
        return NULL;
    struct dirent *entry = &folder->entry;
    entry->d_ino = 1;
    bytes_t size = sizeof entry->d_type + sizeof entry->d_name;
    return host_receive("list", folder->file, NULL, &entry->d_type, size) > 0 ? entry : NULL;
}

PUBLIC WEAK void rewinddir(DIR *folder)
{
    (void)libc_reads(folder, sizeof *folder, CALLER);
    (void)host_call("seek", folder->file, 0, 0);
}

PUBLIC WEAK int closedir(DIR *folder)
{
    (void)libc_reads(folder, sizeof *folder, CALLER);
    int result = host_call("close", folder->file, 0, 0);
    release(folder, CALLER);
    return result;
}
