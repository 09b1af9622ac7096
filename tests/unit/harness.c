#include "harness.h"

#include <sys/mman.h>

#include "hal/irq.h"

unsigned finding_count;
void (*interrupt_handler)(void);
unsigned long lock_count;

static struct finding last_finding;
static bool masked, in_handler;
static addr_t next_global;
static unsigned random_state = 1;

irq_state irq_lock(void)
{
    irq_state before = masked;
    masked = true;
    lock_count++;
    return before;
}

static void take_interrupt(void)
{
    if (!masked && !in_handler && interrupt_handler) {
        in_handler = true;
        interrupt_handler();
        in_handler = false;
    }
}

void irq_unlock(irq_state state)
{
    masked = state;
    take_interrupt();
}

void irq_allow_pending(irq_state state)
{
    EXPECT(masked);
    irq_unlock(state);
    (void)irq_lock();
}

bool irq_is_masked(void)
{
    return masked;
}

#ifndef FUZZING
/* The compiler calls this at the start of each basic block in heap/. */
void __sanitizer_cov_trace_pc(void)
{
    if (interrupt_handler && !masked && !in_handler && below(16) == 0)
        take_interrupt();
}
#endif

unsigned irq_active(void)
{
    return in_handler;
}

void irq_wait(void)
{
}

void finding_raise(struct finding *finding)
{
    finding_locate(finding);
    last_finding = *finding;
    finding_count++;
}

void finding_make_room(void (*job)(void *argument), void *argument)
{
    job(argument);
}

struct finding take_finding(void)
{
    EXPECT(finding_count == 1);
    finding_count = 0;
    return last_finding;
}

void machine_reset(void)
{
    struct range ram = layout_ram(), region = layout_region();
    EXPECT(!masked);
    EXPECT(mmap(pointer_to(ram.start), ram.end - ram.start, PROT_READ | PROT_WRITE,
                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    shadow_poison(ram.start, NULL_PAGE, SHADOW_STACK_END);
    shadow_poison(region.start, region.end - region.start, SHADOW_RED_ZONE);
    mem_init(region);
    next_global = layout_globals().start;
    interrupt_handler = NULL;
}

void *in_ram(size_t size)
{
    addr_t start = next_global;
    next_global += round_up(size, 16);
    EXPECT(next_global <= layout_globals().end);
    return pointer_to(start);
}

struct manager *new_guarded(bytes_t limit)
{
    struct guarded *heap = in_ram(sizeof *heap);
    guarded_init(heap, (struct range){mem_region().start, mem_region().start + limit}, false);
    return default_manager = &heap->manager;
}

void seed(unsigned value)
{
    random_state = value * 2654435761U + 1;
}

unsigned below(unsigned bound)
{
    random_state ^= random_state << 13;
    random_state ^= random_state >> 17;
    random_state ^= random_state << 5;
    return random_state % bound;
}

#ifndef FUZZING
static struct {
    const char *name;
    void (*run)(void);
} tests[128];
static unsigned test_count;

void register_test(const char *name, void (*run)(void))
{
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

int main(int argc, char **argv)
{
    for (unsigned i = 0; argc == 2 && i < test_count; i++) {
        if (strcmp(tests[i].name, argv[1]) == 0) {
            machine_reset();
            tests[i].run();
            EXPECT(!finding_count && !masked);
            return 0;
        }
    }
    return 2;
}
#endif

void port_start_timeline(void)
{
}
