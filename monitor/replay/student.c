/* memlib, and a student's mm.c as a subject. */
#include "heap/shadow/shadow.h"
#include "monitor/replay/include/memlib.h"
#include "monitor/replay/subject.h"

enum {
    INIT_IS_BOOLEAN = 1,
    CHECK_IS_BOOLEAN = 2,
};

int mm_init(void);
void *mm_malloc(size_t size);
void *mm_realloc(void *pointer, size_t size);
void mm_free(void *pointer);

/* A student need not have one. */
PUBLIC WEAK int mm_checkheap(int verbose)
{
    (void)verbose;
    return true;
}

static struct {
    struct range space;
    addr_t brk;
    unsigned booleans;
} student;

PUBLIC void *mem_sbrk(intptr_t step)
{
    if (step < 0 || (bytes_t)step > student.space.end - student.brk)
        return (void *)-1;
    student.brk += (bytes_t)step;
    return pointer_to(student.brk - (bytes_t)step);
}

PUBLIC void *mem_heap_lo(void)
{
    return pointer_to(student.space.start);
}

PUBLIC void *mem_heap_hi(void)
{
    return pointer_to(student.brk - 1);
}

PUBLIC size_t mem_heapsize(void)
{
    return student.brk - student.space.start;
}

PUBLIC size_t mem_pagesize(void)
{
    return 4096;
}

PUBLIC WEAK void *mm_sbrk(intptr_t step) __attribute__((alias("mem_sbrk")));
PUBLIC WEAK void *mm_heap_lo(void) __attribute__((alias("mem_heap_lo")));
PUBLIC WEAK void *mm_heap_hi(void) __attribute__((alias("mem_heap_hi")));
PUBLIC WEAK size_t mm_heapsize(void) __attribute__((alias("mem_heapsize")));
PUBLIC WEAK size_t mm_pagesize(void) __attribute__((alias("mem_pagesize")));

static bool check(void)
{
    return mm_checkheap(0) || !(student.booleans & CHECK_IS_BOOLEAN);
}

static addr_t top(void)
{
    return student.brk;
}

const struct subject *subject_of_student(unsigned booleans, struct range space,
                                         const char **problem)
{
    static const struct subject subject = {mm_malloc, mm_realloc, mm_free, check, top};
    student.space = space;
    student.brk = space.start;
    student.booleans = booleans;
    shadow_open(space.start, space.end - space.start);
    int result = mm_init();
    *problem = (booleans & INIT_IS_BOOLEAN ? !result : result < 0) ? "mm_init failed" : NULL;
    return *problem ? NULL : &subject;
}
