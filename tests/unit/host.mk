# Builds the target's portable source for this machine, under its sanitizers: the unit tests with
# gcc, and the fuzzers with clang.

PORTABLE := hal/mem.c hal/uart.c $(wildcard heap/*.c heap/*/*.c) kernel/format.c kernel/console.c \
    kernel/console_input.c kernel/replay/trace.c monitor/words.c monitor/editor.c \
    $(addprefix kernel/libc/,checks.c errors.c print.c print_real.c decimal.c scan.c scan_real.c)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS := -std=gnu11 -g -O1 -I. -fno-pie -fno-strict-aliasing -Wall -DBOARD_UART_IRQ=5 -MMD -MP $(SANITIZE)

LAYOUT := ram_start=0x20000000 ram_end=0x20400000 ram_words=0x100000 shadow=0x20010000 \
    shadow_offset=0x1c010000 shadow_mask=0x7ffff stack_start=0x20000000 stack_end=0x20010000 \
    reserved_start=0x20010000 reserved_end=0x20090000 globals_start=0x20090000 \
    globals_end=0x200a0000 region_start=0x200a0000 region_end=0x20400000 code_start=0x1000 \
    code_end=0x4000 mailbox_start=0 mailbox_end=0 image_id_start=0 image_id_end=0
LINK := -no-pie $(SANITIZE) $(LAYOUT:%=-Wl,--defsym=cordon_%) -lm

BOARD_NAMES := board_init board_uart_put board_uart_poll time_ticks time_ticks_per_second time_seconds

build/host/unit: $(patsubst %.c,build/host/%.o,$(PORTABLE) $(wildcard tests/unit/*.c) \
        $(wildcard hal/boards/*/board.c))
	gcc $^ $(LINK) -o $@

build/host/hal/boards/%.o: FLAGS += -DCORDON_HAS_TIME \
    $(foreach name,$(BOARD_NAMES),-D$(name)=$(firstword $(subst -, ,$(notdir $(@D))))_$(name))

build/host/%.o: %.c
	@mkdir -p $(@D)
	gcc $(FLAGS) -c $< -o $@

build/fuzz/%: tests/fuzz/%.c $(PORTABLE) tests/unit/harness.c tests/unit/stand_ins.c
	@mkdir -p $(@D)
	clang $(filter-out -M%,$(FLAGS)) -DFUZZING -fsanitize=fuzzer -Itests/unit $^ $(LINK) -o $@

-include $(shell find build/host -name '*.d' 2>/dev/null)
