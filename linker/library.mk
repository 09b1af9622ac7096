# Builds everything that `cordon` needs into build/, laid out as it is installed.
# The Makefile runs this, in parallel, once the tools are known to be there.

BUILD := build
LIB := $(BUILD)/lib/cordon
TOOLS := arm-none-eabi-

WARNINGS := -Wall -Wextra -Wshadow -Wno-missing-field-initializers
# No two functions may be folded into one, as each takes its own return address for the site.
CFLAGS := -std=gnu11 -g -I. $(WARNINGS) -MMD -MP -ffile-prefix-map=$(CURDIR)=cordon \
    -specs=nano.specs -isystem kernel/include -DCORDON_PROGRAM -fvisibility=hidden -funwind-tables -fno-strict-aliasing \
    -fno-delete-null-pointer-checks -fno-ipa-icf -fno-tree-loop-distribute-patterns \
    -ffunction-sections -fdata-sections

# ---- Sources

# What is optional is a file that is not linked. Each list here is a choice between such files.

# One of these is behind malloc(). libcordon.a has the guarded heap; -lcordon-NAME takes its place.
HEAPS := fast implicit explicit segregated arena

# The small library has kernel/ports/small.c instead of these.
DETAILS := $(addprefix heap/shadow/,variable_names.c fake_frames.c gap_tables.c) kernel/console/frames.c \
    kernel/ports/settings.c hal/cortex_m/stack_limit.c kernel/tasks/stack_check.c \
    $(addprefix kernel/report/,backtrace.c ending.c full.c keep_going.c suppress.c uninitialised.c wording.c)
SMALL := kernel/ports/small.c

# A board has one or the other, by its `time` capability.
CLOCK := $(addprefix kernel/ports/board/,clock.c time.c)
NO_CLOCK := kernel/ports/board/no_clock.c

# With its `task` capability it has these, and SysTick's tick unless it has a tick.c of its own.
SCHEDULER := $(wildcard kernel/scheduler/*.c) hal/cortex_m/context.c
TICK := hal/cortex_m/tick.c

# The lab brings the scheduler in, so it is only for such a board's monitor without a program.
TASKS_LAB := monitor/labs/tasks_lab.c
NO_TASKS_LAB := monitor/labs/no_tasks_lab.c

# The `cordon` command picks among a board's other archives, libcordon-NAME.a.
PARTS := start monitor with-program without-program
TIMED_PARTS := replay with-student without-student
PART_start := kernel/ports/board/boot.c
PART_monitor := monitor/shell/boot.c
PART_with-program := monitor/shell/with_program.c $(NO_TASKS_LAB)
PART_without-program = monitor/shell/without_program.c $(if $(TASK_$1),$(TASKS_LAB),$(NO_TASKS_LAB))
PART_with-student := monitor/replay/student.c
PART_without-student := monitor/replay/without_student.c
PART_replay := $(filter-out %student.c,$(wildcard monitor/replay/*.c))
CXX_SUPPORT := kernel/ports/board/cxx.c

OPTIONAL := $(HEAPS:%=kernel/malloc/heaps/%.c) $(SMALL) $(CLOCK) $(NO_CLOCK) $(CXX_SUPPORT) $(SCHEDULER) $(TICK) $(TASKS_LAB) \
    $(foreach part,$(PARTS) $(TIMED_PARTS),$(PART_$(part)))

# These are optimised as one unit, so that a call from one small file to another costs nothing.
HEAP_CORE := $(addprefix heap/,chunks/bins.c chunks/chunks.c guarded/check.c guarded/validate.c guarded/guarded.c \
    guarded/operations.c guarded/quarantine.c guarded/walk.c)

# A board has its own of these: the hooks for the size of its RAM, and all for speed.
FAST_PATHS := kernel/hooks/access.c heap/shadow/check_access.c kernel/libc/checks.c kernel/libc/string.c
FREERTOS := $(wildcard kernel/tasks/freertos*.c)
FIRMWARE_ONLY := $(wildcard kernel/ports/firmware/*.c) $(FREERTOS) $(FAST_PATHS) $(NO_TASKS_LAB)
BOARD_ONLY := hal/drivers/uart.c $(addprefix hal/cortex_m/,startup.c mpu.c countdown.c) \
    $(filter-out $(OPTIONAL),$(wildcard kernel/ports/board/*.c)) kernel/report/json.c $(FAST_PATHS)
COMMON := heap/core.c $(filter-out $(HEAP_CORE) $(OPTIONAL) $(FIRMWARE_ONLY) $(BOARD_ONLY) \
    hal/boards/% monitor/host/%,\
    $(sort $(shell find hal heap kernel monitor -name '*.c')))

# No backtrace starts inside these, so they do without tables to unwind their frames.
NEVER_UNWOUND := hal/mem.c hal/cortex_m/thumb.c hal/cortex_m/unwind.c heap/site.c heap/guarded/leaks.c \
    $(addprefix heap/shadow/,fake_frames.c frames.c gap_tables.c globals.c variable_names.c) \
    $(addprefix kernel/report/,holders.c keep_going.c leaks.c report.c site_groups.c suppress.c wording.c)

# ---- A few builds serve every core. These are the compiler's multilib folders for each. Firmware
# gets one that is compiled for size, and a board with flash to spare one for speed.

FAMILIES := v6-m v7-m v7e-m-hard
FOR_SIZE := -Os -fno-move-loop-invariants
CORE_v6-m := -mcpu=cortex-m0
CORE_v7-m := -mcpu=cortex-m3
CORE_v7e-m-hard := -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16
$(foreach name,$(FAMILIES),$(eval FLAGS_$(name) := $(CORE_$(name)) $(FOR_SIZE))\
    $(eval FLAGS_$(name)-speed := $(CORE_$(name)) -O2))
INLINING := --param=max-inline-insns-auto=120 --param=inline-unit-growth=400
MULTILIBS := $(shell $(TOOLS)gcc -print-multi-lib | cut -d';' -f1 | grep -E '^thumb/v[0-9e.]+-m')
family_of = $(if $(findstring v6-m,$1)$(findstring .base,$1),v6-m,$(if \
    $(findstring hard,$1),v7e-m-hard,v7-m))

objects = $(patsubst %.c,$(BUILD)/objects/$1/%.o,$2)

define compile
$(BUILD)/objects/$1/%.o: %.c linker/library.mk
	@mkdir -p $$(@D)
	$(TOOLS)gcc $$(CFLAGS) $2 $$(LEVEL) -c $$< -o $$@
endef

# A library's private symbols get a prefix, so that none collides with a program's; and its calls
# of libc go past the wrappers, to the real functions.
define renames
$(BUILD)/objects/$1/renames: $2 $(BUILD)/wrapped
	{ $(TOOLS)readelf -sW $2 | awk '$$$$6 == "HIDDEN" && $$$$7 != "UND" {print $$$$8, "__cordon_" $$$$8}'; \
	  awk '{print $$$$1, "__real_" $$$$1}' $(BUILD)/wrapped; } | sort -u > $$@
endef

# Firmware, or its SDK, may have these of its own.
REPLACEABLE := __wrap_* malloc free calloc realloc memalign aligned_alloc valloc pvalloc mallinfo \
    malloc_* mallopt _mall*_r _calloc_r _realloc_r _memalign_r _free_r __aeabi_?div0

# $1 the target's name, $2 its folder, $3 the archive's suffix, $4 its objects, $5 a last step
define archive
ARCHIVES_$1 += $2/libcordon$3.a
$2/libcordon$3.a: $4 $(BUILD)/objects/$1/renames
	@mkdir -p $$(@D); rm -f $$@
	$(TOOLS)ar qcD $$@ $4
	$(TOOLS)objcopy -D --redefine-syms=$(BUILD)/objects/$1/renames \
	    $(if $(filter $(FAMILIES),$1),-w $(REPLACEABLE:%=-W '%')) $$@
	$5
endef

heap_archives = $(foreach heap,$(HEAPS),$(eval \
    $(call archive,$1,$2,-$(heap),$(call objects,$3,kernel/malloc/heaps/$(heap).c))))

define common_objects
$(call objects,$1,$(NEVER_UNWOUND)): CFLAGS += -fno-unwind-tables
$(call objects,$1,$(HEAP_CORE)): CFLAGS += -flto $(if $(filter -O2,$(FLAGS_$1)),$(INLINING))
$(BUILD)/objects/$1/heap/core.o: $(call objects,$1,$(HEAP_CORE))
	$(TOOLS)gcc $(FLAGS_$1) -g -ffile-prefix-map=$(CURDIR)=cordon -ffunction-sections -fdata-sections \
	    -flinker-output=nolto-rel -r -nostdlib $$^ -o $$@
$(call compile,$1,$(FLAGS_$1))
endef

# The small library has no backtraces, so it needs no tables to unwind its own frames.
define family
$(call objects,$1,kernel/hooks/access.c): CFLAGS += '-DRAM_START=address_of(cordon_shadow)'
$(call objects,$1,kernel/hooks/access.c): LEVEL := -O2
$(call renames,$1,$(call objects,$1,$(FIRMWARE_ONLY) $(COMMON)))
$(call archive,$1,$(LIB)/cores/$1,,$(call objects,$1,$(FIRMWARE_ONLY) $(COMMON)))
$(call archive,$1,$(LIB)/cores/$1,-small,$(call objects,$1,$(FIRMWARE_ONLY) $(filter-out $(DETAILS),$(COMMON)) $(SMALL)),\
    $(TOOLS)objcopy -D -R '.ARM.ex*' -R '.rel.ARM.ex*' $$@)
$(LIB)/cores/$1/libcordon-full.a $(LIB)/small/cores/$1/libcordon.a:
	@mkdir -p $$(@D)
	ln -sfr $(LIB)/cores/$1/libcordon$$(if $$(findstring full,$$(@F)),,-small).a $$@
endef

$(foreach name,$(FAMILIES) v7-m-speed v7e-m-hard-speed,$(eval $(call common_objects,$(name))))
$(foreach name,$(FAMILIES),$(eval $(call family,$(name)))\
    $(call heap_archives,$(name),$(LIB)/cores/$(name),$(name)))

# `cordon setup --small` has the compiler look in small/ first.
LINKS := $(foreach top,$(LIB) $(LIB)/small,$(MULTILIBS:%=$(top)/%))
$(LINKS):
	@mkdir -p $(@D)
	ln -sfnr $(firstword $(subst /thumb/, ,$@))/cores/$(call family_of,$(lastword $(subst /thumb/, ,$@))) $@

# ---- Boards. Their variables and memory maps are made from their descriptions.

BOARDS := $(notdir $(wildcard hal/boards/*))
DESCRIBE := linker/board_files.py monitor/host/cordon/boards.py
describe = PYTHONPATH=monitor/host /usr/bin/python3 -B linker/board_files.py $(<D) $@

$(BUILD)/boards/%.mk: hal/boards/%/board.ini $(DESCRIBE)
	$(describe)
$(LIB)/boards/%/memory.ld: hal/boards/%/board.ini $(DESCRIBE)
	$(describe)
$(LIB)/boards/%/large-memory.ld: hal/boards/%/board.ini $(DESCRIBE)
	$(describe)
$(LIB)/boards/%/board.ini: hal/boards/%/board.ini
	install -D -m 644 $< $@

include $(BOARDS:%=$(BUILD)/boards/%.mk)

# nano's versions of these work a byte at a time.
BORROWED := memset|memmove|memcmp|memchr|strlen|strnlen|strchr
borrow = cd $(BUILD)/objects/$1 && libc=$$$$($(TOOLS)gcc $(CPU_$1) -print-file-name=libc.a) && \
    members=$$$$($(TOOLS)ar t $$$$libc | grep -E -- '-($(BORROWED))(-stub)?\.o$$$$') && \
    $(TOOLS)ar x $$$$libc $$$$members && $(TOOLS)ar qsD $(CURDIR)/$$@ $$$$members

define board_facts
FAMILY_$1 := $$(patsubst v7%,v7%-speed,$$(call family_of,$$(shell $(TOOLS)gcc $$(CPU_$1) -print-multi-directory)))
OWN_$1 := $$(call objects,$$(FAMILY_$1),$(COMMON)) $$(call objects,$1,$(BOARD_ONLY) \
    $(wildcard hal/boards/$1/*.c) $$(if $$(TIME_$1),$(CLOCK),$(NO_CLOCK)) \
    $$(if $$(TASK_$1),$(SCHEDULER) $(if $(wildcard hal/boards/$1/tick.c),,$(TICK))))
PARTS_$1 := $(PARTS) $$(if $$(TIME_$1),$(TIMED_PARTS))
endef

define board
$(call compile,$1,$(CPU_$1) $(filter -O%,$(FLAGS_$(FAMILY_$1))) $(DEFINES_$1))
$(call objects,$1,$(BOARD_ONLY)): $(BUILD)/boards/$1.mk
$(call objects,$1,$(FAST_PATHS)): LEVEL := -O2
$(call renames,$1,$(OWN_$1) $(call objects,$1,$(foreach part,$(PARTS_$1),$(PART_$(part)))))
$(call archive,$1,$(LIB)/boards/$1,,$(OWN_$1),$(call borrow,$1))
$(foreach part,$(PARTS_$1),$(eval \
    $(call archive,$1,$(LIB)/boards/$1,-$(part),$(call objects,$1,$(PART_$(part))))))
$(LIB)/boards/$1/cxx.o: $(call objects,$1,$(CXX_SUPPORT)) $(BUILD)/objects/$1/renames
	$(TOOLS)objcopy --redefine-syms=$(BUILD)/objects/$1/renames $$< $$@
endef

$(foreach name,$(BOARDS),$(eval $(call board_facts,$(name)))$(eval $(call board,$(name)))\
    $(call heap_archives,$(name),$(LIB)/boards/$(name),$(FAMILY_$(name))))

# ---- Flags, headers, scripts and the command

$(BUILD)/wrapped: $(call objects,v7-m,$(wildcard kernel/libc/*.c))
	$(TOOLS)nm $^ | sed -n 's/.* T __wrap_//p' | sort > $@

# The names that a program may use for things of its own. malloc and its kin are not among them.
$(LIB)/libc-names: $(BUILD)/wrapped
	@mkdir -p $(@D)
	{ cat $<; $(TOOLS)nm $(foreach name,c_nano m,$$($(TOOLS)gcc $(FLAGS_v7-m) \
	    -print-file-name=lib$(name).a)) 2>/dev/null | sed -n 's/.* [TW] //p'; } | grep '^[a-z]' | \
	    grep -vE 'alloc|^free$$|memalign' | sort -u > $@

$(LIB)/kinds: kernel/report/codes.c
	@mkdir -p $(@D)
	sed -n 's/.*{\([0-9]*\), "\(.*\)"}.*/E\1 \2/p' $< > $@

# GCC 10 has neither the flag nor the optimisation that it turns off.
NO_MODREF := $(shell $(TOOLS)gcc -fno-ipa-modref -E -xc - </dev/null >/dev/null 2>&1 && \
    echo -fno-ipa-modref)

$(LIB)/cordon.specs: linker/cordon.specs $(BUILD)/wrapped $(call objects,v7-m,$(FREERTOS))
	@mkdir -p $(@D)
	sed -e "s/@WRAPS@/$$(sed 's/^/--wrap=/' $(BUILD)/wrapped | xargs)/" \
	    -e "s/@RTOS_WRAPS@/$$($(TOOLS)nm $(filter %.o,$^) | sed -n 's/.* T __wrap_/--wrap=/p' | xargs)/" \
	    -e 's/@NO_MODREF@/$(NO_MODREF)/' $< > $@

# Where firmware's link names a C library, one of these takes its place, so that Cordon comes first.
IN_FRONT := $(foreach name,c c_nano stdc++ stdc++_nano,$(LIB)/libcordon-$(name).a)
$(IN_FRONT): $(LIB)/libcordon-%.a: linker/library.mk
	@mkdir -p $(@D)
	echo 'GROUP(-lcordon -l$* -lm)' > $@

define copy
COPIES += $(addprefix $2/,$(notdir $1))
$(addprefix $2/,$(notdir $1)): $2/%: $(dir $(firstword $1))%
	@mkdir -p $$(@D)
	cp $$< $$@
endef

$(eval $(call copy,$(wildcard linker/*.ld) linker/settings.c linker/board.specs linker/cordon-offset.s linker/toolchain.cmake,$(LIB)))
$(eval $(call copy,$(wildcard kernel/include/*.h),$(LIB)/include))
$(eval $(call copy,$(wildcard kernel/include/sys/*.h),$(LIB)/include/sys))
$(eval $(call copy,$(wildcard kernel/include/sanitizer/*.h),$(LIB)/include/sanitizer))
$(eval $(call copy,kernel/include/cordon.h,$(BUILD)/include))
$(eval $(call copy,$(wildcard monitor/replay/include/*.h),$(LIB)/malloc-lab))
$(eval $(call copy,$(wildcard monitor/replay/traces/*.rep),$(LIB)/traces))
$(eval $(call copy,$(wildcard monitor/host/cordon/*.py),$(LIB)/python/cordon))
$(eval $(call copy,$(wildcard monitor/host/page/*),$(LIB)/page))
$(eval $(call copy,linker/CordonConfig.cmake,$(BUILD)/lib/cmake/Cordon))

PLUGIN := $(wildcard monitor/host/plugin/*.c)
$(LIB)/plugin.so: $(PLUGIN) $(wildcard monitor/host/plugin/*.h) hal/emulator.h heap/shadow/codes.h
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -O2 -g -Wall -D_GNU_SOURCE -I. -ffile-prefix-map=$(CURDIR)=cordon -flto \
	    -shared -fPIC -fvisibility=hidden $(PLUGIN) -o $@

COMMANDS := $(addprefix $(BUILD)/bin/,cordon cordon-cc cordon-c++)
$(COMMANDS): monitor/host/launcher.py
	install -D $< $@

.PHONY: all command $(BOARDS)
command: $(COPIES) $(IN_FRONT) $(COMMANDS) $(LIB)/cordon.specs $(LIB)/libc-names $(LIB)/kinds $(LIB)/plugin.so
$(foreach name,$(BOARDS),$(eval $(name): command $(ARCHIVES_$(name)) \
    $(addprefix $(LIB)/boards/$(name)/,board.ini memory.ld large-memory.ld cxx.o)))
all: $(BOARDS) $(foreach name,$(FAMILIES),$(ARCHIVES_$(name))) | \
    $(LINKS) $(foreach name,$(FAMILIES),$(LIB)/cores/$(name)/libcordon-full.a $(LIB)/small/cores/$(name)/libcordon.a)

.DELETE_ON_ERROR:
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
