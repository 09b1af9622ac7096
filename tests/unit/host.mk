# Builds the target's portable source for this machine, under its sanitizers: the unit tests with
# gcc, and the fuzzers with clang. The tests are built twice: as for the M3, which can load from any
# address, and as for the M0.

PORTABLE := hal/mem.c hal/drivers/uart.c $(wildcard heap/*.c heap/*/*.c kernel/console/*.c) \
    monitor/replay/trace.c monitor/shell/words.c monitor/shell/editor.c \
    $(addprefix kernel/libc/,checks.c conversion.c errors.c print.c print_real.c decimal.c scan.c scan_real.c)
MOCKED_BOARDS := $(patsubst %,hal/boards/%/board.c,microbit mps2-an385 mps3-an547 nucleo-f401re)
PLUGIN := $(filter-out %/plugin.c,$(wildcard monitor/host/plugin/*.c))
SOURCES := $(PORTABLE) $(PLUGIN) $(MOCKED_BOARDS) $(wildcard tests/unit/*.c)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS := -std=gnu11 -g -O1 -I. -fno-pie -fno-strict-aliasing -Wall -DBOARD_UART_IRQ=5 $(SANITIZE)
LAYOUT := ram_start=0x20000000 ram_end=0x20400000 shadow=0x20010000 \
    shadow_offset=0x1c010000 granules=0x80000 null_end=4096 shadow_end=0x20090000 descriptions_start=0 descriptions_end=0 stack_start=0x20000000 stack_end=0x20010000 \
    reserved_start=0x20010000 reserved_end=0x20090000 globals_start=0x20090000 \
    globals_end=0x200a0000 region_start=0x200a0000 region_end=0x20400000 code_start=0x1000 \
    code_end=0x4000 mailbox_start=0 mailbox_end=0 image_id_start=0 image_id_end=0
LINK := -no-pie $(SANITIZE) $(LAYOUT:%=-Wl,--defsym=cordon_%) -lm
BOARD_NAMES := time_align board_init board_uart_put board_uart_poll time_ticks time_ticks_per_second time_seconds

all: build/host/m3/unit build/host/m0/unit

define core
build/host/$1/unit: $(SOURCES:%.c=build/host/$1/%.o)
	gcc $$^ $(LINK) -o $$@

build/host/$1/heap/%.o: FLAGS += -fsanitize-coverage=trace-pc
build/host/$1/hal/boards/%.o: FLAGS += -DCORDON_HAS_TIME \
    $$(foreach name,$(BOARD_NAMES),-D$$(name)=$$(firstword $$(subst -, ,$$(notdir $$(@D))))_$$(name))

build/host/$1/%.o: %.c
	@mkdir -p $$(@D)
	gcc $$(FLAGS) -MMD -MP -DHAS_UNALIGNED_ACCESS=$2 -c $$< -o $$@
endef

$(eval $(call core,m3,1))
$(eval $(call core,m0,0))

build/fuzz/%: tests/fuzz/%.c $(PORTABLE) tests/unit/harness.c tests/unit/stand_ins.c
	@mkdir -p $(@D)
	clang $(FLAGS) -DFUZZING -fsanitize=fuzzer -Itests/unit $^ $(LINK) -o $@

-include $(shell find build/host -name '*.d' 2>/dev/null)
