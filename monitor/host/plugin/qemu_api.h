/* The little of QEMU's plugin interface that Cordon uses. Debian ships no header for it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct qemu_block;
struct qemu_instruction;

struct qemu_info {
    const char *target;
    int oldest_version, version;
};

enum {
    QEMU_NO_REGISTERS = 0,
    QEMU_READS_AND_WRITES = 3,
    QEMU_COPIES_CODE_SINCE = 3, /* the version from which qemu_plugin_insn_data() takes a buffer */
    QEMU_NEWEST_VERSION = 5,    /* later ones change the callbacks' arguments */
};

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t id, struct qemu_block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *, void (*)(unsigned cpu, void *data),
                                          int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_instruction *,
                                      void (*)(unsigned cpu, uint32_t info, uint64_t address,
                                               void *data),
                                      int flags, int accesses, void *data);

size_t qemu_plugin_tb_n_insns(const struct qemu_block *);
struct qemu_instruction *qemu_plugin_tb_get_insn(const struct qemu_block *, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_instruction *);
void *qemu_plugin_insn_haddr(const struct qemu_instruction *);
size_t qemu_plugin_insn_size(const struct qemu_instruction *);

/* Older versions ignore the buffer, and return the bytes' address. */
const void *qemu_plugin_insn_data(const struct qemu_instruction *, void *buffer, size_t size);
