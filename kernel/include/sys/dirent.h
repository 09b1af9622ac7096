/* The types of <dirent.h>, which newlib leaves to the system. */
#pragma GCC system_header
#ifndef CORDON_PROGRAM
#include_next <sys/dirent.h>
#elif !defined(_SYS_DIRENT_H_)
#define _SYS_DIRENT_H_

#include <sys/types.h>

#define DT_UNKNOWN 0
#define DT_DIR     4
#define DT_REG     8
#define DT_LNK     10

struct dirent {
    ino_t d_ino;
    unsigned char d_type;
    char d_name[256];
};

typedef struct __directory DIR;

#endif
