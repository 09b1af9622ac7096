/* An image that is one program. The monitor has a cordon_boot() of its own. */
#include "hal/cortex_m/core.h"
#include "hal/mem.h"
#include "heap/shadow/shadow.h"
#include "kernel/console/console.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/settings.h"
#include "kernel/report/verdict.h"

static int next_byte(void)
{
    int byte;
    do
        byte = console_read(system_wait_for_byte, INPUT_ARGUMENTS);
    while (byte < 0 || !console.framed);
    return byte;
}

static unsigned next_number(void)
{
    unsigned low = (unsigned)next_byte();
    return low | (unsigned)next_byte() << 8;
}

/* They come as their count, their total size, and the strings. Each gets a red zone. */
static int receive_arguments(char ***argv)
{
    console_print(CHANNEL_REPORT, "cordon: waiting for `cordon run`\n");
    unsigned count = next_number(), size = next_number();
    addr_t at = mem_map(size + (count + 1) * (sizeof **argv + 2 * GRANULE));
    if (!at)
        verdict_refuse("the arguments do not fit in this board's RAM");
    char **list = *argv = pointer_to(at);
    size = (count + 1) * sizeof *list;
    for (unsigned i = 0; shadow_open(at, size), i < count; i++) {
        at += round_up(size, GRANULE) + GRANULE;
        list[i] = pointer_to(at);
        for (size = 0; (list[i][size++] = (char)next_byte());) {
        }
    }
    list[count] = NULL;
    return (int)count;
}

_Noreturn void cordon_boot(void)
{
    char *no_arguments[] = {"program", NULL}, **argv = no_arguments;
    emulator_ignore();
    verdict.on_end = system_announce_end;
    system_reset();
    int argc = SETTING(hosted) ? receive_arguments(&argv) : 1;
    cordon_run_program(argc, argv);
}
