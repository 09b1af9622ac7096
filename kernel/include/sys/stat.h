/* Adds lstat(), which newlib does not declare. */
#pragma GCC system_header
#include_next <sys/stat.h>

#ifdef CORDON_PROGRAM
__BEGIN_DECLS
int lstat(const char *, struct stat *);
__END_DECLS
#endif
