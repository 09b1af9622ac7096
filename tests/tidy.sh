#!/bin/sh
# clang-tidy over all the C, each file as it is built; then the rule of the layers.
set -eu
cd "$(dirname "$0")/.."

newlib=$(echo '#include <newlib.h>' | arm-none-eabi-gcc -M -xc - | grep -o '[^ ]*/newlib.h')
target="--target=arm-none-eabi -mcpu=cortex-m3 -std=gnu11 -I. -isystem kernel/include
    -isystem ${newlib%/*}/nano -isystem ${newlib%/*} -Imonitor/replay/include -DCORDON_HAS_TIME -DCORDON_HAS_TASK
    -DBOARD_UART_IRQ=0 -DCORDON_PROGRAM"

# tidy CHECKS FLAGS FOLDER...
tidy() {
    checks=$1 flags=$2
    shift 2
    find "$@" -name '*.c' -print0 | xargs -0 -P "$(nproc)" -I FILE sh -c \
        'said=$(/usr/bin/clang-tidy --quiet --checks="$1" "$0" -- $2 2>&1) || { echo "$said"; exit 1; }' \
        FILE "$checks" "$flags"
}

tidy '' "$target" hal heap kernel monitor/commands monitor/labs monitor/replay monitor/shell
tidy '' '-std=gnu11 -D_GNU_SOURCE -I.' monitor/host
tidy '' '-std=gnu11 -I. -Itests/unit' tests/unit tests/fuzz
# These hold bugs on purpose, which the analyser would find; the corrected twins are linted.
tidy '-clang-analyzer-*,-cert-*,-bugprone-suspicious-*,-bugprone-not-null-*,-bugprone-misplaced-*' \
    "$target -w -DFIXED -DHEAP_KIND=4 -DSHIFT=0 -DCOUNT=1 -DSLOTS=1 -DREQUESTS=\"\"" \
    tests/findings tests/programs tests/managers tests/exercises tests/examples tests/firmware tests/malloc_lab \
    tests/bench tests/differential tests/uninitialised tests/rtos tests/tasks
tidy '-clang-analyzer-*,-bugprone-sizeof-expression,-bugprone-branch-clone' \
    '-isystem /usr/include/stb -isystem /usr/share/duktape' tests/real

if grep -rnE '#include "(heap|kernel|monitor)/' hal || grep -rnE '#include "(kernel|monitor)/' heap ||
    grep -rn '#include "monitor/' kernel; then
    echo "an include points up the layers" >&2
    exit 1
fi
