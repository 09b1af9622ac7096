/* What QEMU loads. Its arguments are `socket=FD`, a line to the `cordon` command, and a
 * `bank=START+SIZE` for RAM and then for each flash. docs/uninitialised.md has the design. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "monitor/host/plugin/findings.h"
#include "monitor/host/plugin/follow.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/qemu_api.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int qemu_plugin_version = 1;

enum {
    FIRST_WIDE_CODE = 0xE800,
    MOST_MISMATCHES = 32 /* that the command is told of */
};

static int version, command = -1;

/* QEMU 9 and later refuse version 1, and earlier ones any other. */
__attribute__((constructor)) static void choose_version(void)
{
    if (dlsym(RTLD_DEFAULT, "qemu_plugin_get_registers"))
        qemu_plugin_version = 2;
}

/* The target stands still until the command has answered, so that a run repeats exactly. */
void findings_interrupt_target(void)
{
    char answer;
    if (dprintf(command, "finding") < 0 || read(command, &answer, 1) != 1)
        _exit(EXIT_FAILURE);
}

void follow_mismatched(uint32_t address)
{
    static unsigned told;
    if (told < MOST_MISMATCHES) {
        told++;
        (void)dprintf(command, "mismatch %u", address);
    }
}

static void on_block(unsigned cpu, void *block)
{
    (void)cpu;
    follow_block(block);
}

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void *instruction)
{
    (void)cpu, (void)info;
    follow_access(instruction, (uint32_t)address);
}

/* The length comes from the first halfword: at the end of a page, QEMU 7.2 gives too many bytes. */
static uint32_t code_of(const struct qemu_instruction *instruction)
{
    uint16_t halves[2] = {0};
    size_t size = qemu_plugin_insn_size(instruction);
    size = size < sizeof halves ? size : sizeof halves;
    const void *bytes = qemu_plugin_insn_data(instruction, halves, size);
    if (version < QEMU_COPIES_CODE_SINCE && size)
        memcpy(halves, bytes, size);
    return halves[0] >= FIRST_WIDE_CODE ? (uint32_t)halves[0] << 16 | halves[1] : halves[0];
}

/* QEMU does not say when it drops a single block, so these are never freed. */
static void on_translation(uint64_t id, struct qemu_block *translated)
{
    (void)id;
    size_t count = qemu_plugin_tb_n_insns(translated);
    struct qemu_instruction *first = count ? qemu_plugin_tb_get_insn(translated, 0) : NULL;
    if (!first || qemu_plugin_insn_vaddr(first) >= FIRST_EXCEPTION_RETURN)
        return;
    mirror_locate((uint32_t)qemu_plugin_insn_vaddr(first), qemu_plugin_insn_haddr(first));
    if (!mirror.banks->bytes)
        return;
    struct code_block *block = malloc(sizeof *block + count * sizeof *block->instructions);
    if (!block)
        abort();
    block->count = (unsigned)count;
    for (size_t i = 0; i < count; i++) {
        struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(translated, i);
        uint32_t address = (uint32_t)qemu_plugin_insn_vaddr(instruction);
        block->instructions[i] = decode(address, code_of(instruction));
        if (touches_memory(&block->instructions[i]))
            qemu_plugin_register_vcpu_mem_cb(instruction, on_access, QEMU_NO_REGISTERS,
                                             QEMU_READS_AND_WRITES, &block->instructions[i]);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_block, QEMU_NO_REGISTERS, block);
}

EXPORTED int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv)
{
    version = info->version;
    struct bank *bank = mirror.banks;
    for (int i = 0; i < argc; i++) {
        char *rest = strchr(argv[i], '=');
        uint32_t number = rest ? (uint32_t)strtoul(rest + 1, &rest, 0) : 0;
        if (strncmp(argv[i], "socket=", 7) == 0)
            command = (int)number;
        else if (rest && *rest == '+' && bank < mirror.banks + BANKS)
            *bank++ = (struct bank){number, (uint32_t)strtoul(rest + 1, NULL, 0)};
    }
    if (command < 0 || !mirror.banks->size || version > QEMU_NEWEST_VERSION)
        return -1;
    follow_reset();
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
