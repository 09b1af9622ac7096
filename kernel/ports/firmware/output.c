/* Firmware's reports go to its `put`. The latest finding's is also kept, in RAM that start-up code
 * does not clear. */
#include <string.h>

#include "hal/io.h"
#include "kernel/ports/firmware/firmware.h"
#include "kernel/ports/port.h"
#include "kernel/ports/settings.h"
#include "kernel/report/report.h"

enum {
    IMAGE_LINE = 32, /* a long report is cut short, to leave room for this */
    KEY = 0x4B455054,
};

/* Under `cordon run`, these stand round a report. No text has such bytes. */
#define BEGIN_MARK "\xFB\xFE\xFB\xFD"
#define END_MARK   "\xF9\xFE\xF9\xFD"

/* The linker gives this its 504 bytes. */
extern struct kept {
    unsigned checksum;
    uint16_t length, room; /* it is being written while there is room */
    char text[496];
} cordon_kept_report;

static bool is_keeping;

void io_put(uint8_t byte)
{
    struct kept *kept = &cordon_kept_report;
    if (is_keeping && byte != '\r' && kept->length < MIN(kept->room, sizeof kept->text))
        kept->text[kept->length++] = (char)byte;
    cordon_port.put((char)byte);
}

static unsigned checksum(const struct kept *kept)
{
    unsigned sum = KEY;
    for (unsigned i = 0; i < MIN(kept->length, sizeof kept->text); i++)
        sum = sum * 31 + (uint8_t)kept->text[i];
    return sum;
}

static void mark(const char *bytes)
{
    while (SETTING(hosted) && *bytes)
        cordon_port.put(*bytes++);
}

void port_announce_finding(const struct finding *finding, const struct backtrace *backtrace)
{
    (void)finding, (void)backtrace;
    cordon_kept_report.length = 0;
    cordon_kept_report.room = sizeof cordon_kept_report.text - IMAGE_LINE;
    is_keeping = true;
}

void report_begin(void)
{
    if (console.mid_line)
        report("\n");
    mark(BEGIN_MARK);
}

void report_end(bool has_sites)
{
    struct kept *kept = &cordon_kept_report;
    while (is_keeping && kept->length && kept->text[kept->length - 1] != '\n')
        kept->length--;
    kept->room = sizeof kept->text;
    if (has_sites)
        report_image();
    if (is_keeping)
        kept->checksum = checksum(kept);
    is_keeping = false;
    mark(END_MARK);
}

PUBLIC size_t cordon_last_report(char *text, size_t size)
{
    struct kept *kept = &cordon_kept_report;
    if (!size)
        return 0;
    bool is_sound = kept->length <= sizeof kept->text && kept->checksum == checksum(kept);
    size_t length = is_sound ? MIN(kept->length, size - 1) : 0;
    memcpy(text, kept->text, length);
    text[length] = 0;
    kept->length = 0;
    return length;
}
