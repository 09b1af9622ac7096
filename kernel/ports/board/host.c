#include "kernel/ports/board/host.h"

#include <errno.h>
#include <string.h>

#include "kernel/ports/board/board.h"
#include "kernel/report/report.h"
#include "kernel/report/verdict.h"

static int refuse(const char *path)
{
    static bool noted;
    if (path && !noted) {
        noted = true;
        report_begin();
        report(
            "note: there is no file system; `cordon run --files DIR` gives the program a folder\n");
        report_end(false);
    }
    errno = path ? ENOENT : EBADF;
    return -1;
}

static void receive(void *bytes, bytes_t size)
{
    for (uint8_t *at = bytes; size; size--) {
        int byte = system_wait_for_byte();
        if (byte == IO_OVERRUN)
            verdict_refuse("a file's bytes were lost on the serial line");
        *at++ = (uint8_t)byte;
    }
}

static void send_path(const char *path)
{
    if (path)
        console_write(CHANNEL_FILE, path, strlen(path) + 1);
}

static int ask(const char *verb, const char *path, int file, int first, int second)
{
    if (!console.has_files)
        return refuse(path);
    console_set_input_aside(system_wait_for_byte);
    send_path(path);
    console_print(CHANNEL_CONTROL, "file %s %d %d %d\n", verb, file, first, second);
    int answer;
    receive(&answer, sizeof answer);
    if (answer < 0)
        errno = -answer;
    return MAX(answer, -1);
}

int host_call_on_paths(const char *verb, const char *path, const char *other_path, int first,
                       int second)
{
    send_path(console.has_files ? other_path : NULL);
    return ask(verb, path, -1, first, second);
}

int host_call(const char *verb, int file, int first, int second)
{
    return ask(verb, NULL, file, first, second);
}

int host_send(int file, const void *bytes, bytes_t size)
{
    if (console.has_files && !console.shares_memory)
        console_write(CHANNEL_FILE, bytes, size);
    return ask("write", NULL, file, (int)address_of(bytes), (int)size);
}

int host_receive(const char *verb, int file, const char *path, void *bytes, bytes_t size)
{
    int count = ask(verb, path, file, (int)address_of(bytes), (int)size);
    if (count > 0 && !console.shares_memory)
        receive(bytes, MIN((bytes_t)count, size));
    emulator_ask(EMULATOR_DEFINE, bytes, (bytes_t)MAX(count, 0));
    return count;
}
