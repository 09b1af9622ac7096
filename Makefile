# The README describes the targets. linker/library.mk does the compiling.

BOARD ?= mps2-an385
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 300
FUZZERS ?= monitor formats trace
VERSION := $(shell sed -n 's/^.define CORDON_VERSION "\(.*\)"/\1/p' kernel/include/cordon.h)

# Debian's modules belong to Debian's Python, whichever one comes first on the PATH.
PYTHON := /usr/bin/python3
CORDON := build/bin/cordon
LIBRARY = $(MAKE) -s --no-print-directory -j$(shell nproc) -f linker/library.mk

TO_RUN := gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm python3 python3-pyelftools \
    gcc libc6-dev
FOR_CXX := libstdc++-arm-none-eabi-newlib
TO_FLASH := openocd python3-serial
TO_TEST = python3-pytest python3-pytest-xdist g++ valgrind cmake git chromium chromium-driver python3-selenium \
    $(REAL_PROGRAMS) $(TO_FLASH)
TO_LINT := clang-format clang-tidy flake8 black mypy
REAL_PROGRAMS := duktape-dev libstb-dev uthash-dev
TO_FUZZ := clang libclang-rt-dev

# With other goals, `setup` installs only what those need.
GOALS := $(or $(filter-out setup,$(MAKECMDGOALS:test-long=test)),test lint)
PACKAGES := $(sort $(TO_RUN) $(if $(filter flash install,$(GOALS)),$(TO_FLASH)) \
    $(if $(filter test bench soak sanitizer-suite,$(GOALS)),$(TO_TEST)) $(if $(filter lint,$(GOALS)),$(TO_LINT) $(REAL_PROGRAMS) libc6-dev) \
    $(if $(filter install test bench lint sanitizer-suite,$(GOALS))$(filter-out %.c,$(APP)),$(FOR_CXX)) \
    $(if $(filter torture sanitizer-suite,$(GOALS)),gcc-12-source xz-utils) \
    $(if $(filter bench,$(GOALS)),time) $(if $(filter fuzz,$(GOALS)),$(TO_FUZZ)))

# $(call need,COMMAND,WHAT) stops with one line unless the command succeeds.
need = $1 >/dev/null 2>&1 || { echo "$2 is missing: run \`make setup $(GOALS)\`" >&2; exit 125; }

.NOTPARALLEL:
.PHONY: all setup compiler board run flash test test-long lint lint-page format bench soak torture sanitizer-suite fuzz install dist clean

all: compiler
	@$(LIBRARY) all

setup:
	@missing=$$(for package in $(PACKAGES); do \
	    dpkg-query -W -f '$${db:Status-Status}\n' $$package 2>/dev/null | grep -qx installed || \
	    echo $$package; done | xargs); \
	[ -n "$$missing" ] || exit 0; \
	command -v apt-get >/dev/null || { echo "install these first: $$missing" >&2; exit 125; }; \
	echo "Installing $$missing" >&2; \
	[ "$$(id -u)" = 0 ] || sudo=sudo; \
	$$sudo apt-get update -qq </dev/null >&2; \
	$$sudo env DEBIAN_FRONTEND=noninteractive \
	    apt-get install -y -qq --no-install-recommends $$missing </dev/null >&2

compiler:
	@$(call need,command -v arm-none-eabi-gcc,arm-none-eabi-gcc)
	@$(call need,test -f "$$(arm-none-eabi-gcc -print-file-name=nano.specs)",newlib)
	@version=$$(arm-none-eabi-gcc -dumpversion); [ "$${version%%.*}" -ge 10 ] || { \
	    echo "arm-none-eabi-gcc $$version is too old: Cordon needs 10 or later" >&2; exit 125; }
	@echo 'SECTIONS { .a (READONLY) : { LONG(0) } }' | \
	    arm-none-eabi-gcc -nostdlib -T/dev/stdin -xc /dev/null -o /dev/null 2>/dev/null || { \
	    echo "arm-none-eabi-ld is too old: Cordon needs binutils 2.38 or later" >&2; exit 125; }

board: compiler
	@test -f 'hal/boards/$(BOARD)/board.ini' || { echo "unknown board '$(BOARD)'; there are" \
	    $(notdir $(wildcard hal/boards/*)) >&2; exit 125; }
	@$(LIBRARY) $(BOARD)

# APP is one file, whose name may hold spaces, or several.
APP_FILES = $(if $(APP),$(if $(shell test -f '$(APP)' && echo one),'$(APP)',$(APP)))

run: board
	@$(CORDON) monitor --board $(BOARD) $(if $(APP),--run $(APP_FILES))

flash: board
	@$(CORDON) flash --board $(BOARD) $(APP_FILES)

test: all
	@$(call need,$(PYTHON) -c 'import pytest; import xdist',pytest)
	@$(MAKE) -s -j$(shell nproc) -f tests/unit/host.mk
	@$(PYTHON) -m pytest -q -n auto -c tests/pytest.ini tests $(TESTS)

test-long:
	@$(MAKE) -s test TESTS='--long $(TESTS)'

C_FILES =  $(shell find hal heap kernel monitor tests -name '*.[ch]' -o -name '*.cpp')
PYTHON_FILES = monitor/host linker tests

lint: compiler
	@$(foreach tool,$(TO_LINT),$(call need,test -x /usr/bin/$(tool),$(tool));)
	@/usr/bin/clang-format --dry-run --Werror $(C_FILES)
	tests/tidy.sh
	@/usr/bin/black -q --check --diff -l 100 $(PYTHON_FILES)
	/usr/bin/flake8 --max-line-length 100 --extend-ignore E203 $(PYTHON_FILES)
	/usr/bin/mypy --strict --cache-dir build/mypy monitor/host linker

# Debian has no linter that reads today's JavaScript. The page's files are one script.
BIOME := build/biome/bin/biome
$(BIOME):
	@command -v micromamba >/dev/null || { echo "micromamba is missing: it installs Biome" >&2; exit 125; }
	micromamba create -q -y -p '$(CURDIR)/build/biome' -c conda-forge biome=2.4.10

lint-page: $(BIOME)
	cat $(patsubst %,monitor/host/page/%.js,run drawing page) > build/page.js
	cd build && ../$(BIOME) lint --error-on-warnings page.js

format:
	@/usr/bin/clang-format -i $(C_FILES)
	@/usr/bin/black -q -l 100 $(PYTHON_FILES)

bench: all
	@$(PYTHON) tests/bench/bench.py $(ROWS)

soak: all
	@$(CORDON) run -O2 --max-steps 0 --timeout 0 tests/programs/soak.c -- 100000000

torture: all
	@$(PYTHON) tests/torture.py $(LEVELS)

sanitizer-suite: all
	@$(PYTHON) tests/gcc_asan.py $(LEVELS)

fuzz:
	@$(call need,command -v clang,clang)
	@$(MAKE) -s -f tests/unit/host.mk $(FUZZERS:%=build/fuzz/%)
	@printf '%s\n' $(FUZZERS) | xargs -P $(shell nproc) -I NAME sh -c 'cd build/fuzz; \
	    ./NAME -max_total_time=$(FUZZ_SECONDS) -max_len=1024 -timeout=10 2>NAME.log; status=$$?; \
	    echo "NAME: $$(tail -n 1 NAME.log)"; exit $$status'

MANUAL = $(DESTDIR)$(PREFIX)/share/doc/cordon

install: all
	@$(PYTHON) -m compileall -q build/lib/cordon/python
	mkdir -p '$(DESTDIR)$(PREFIX)'
	rm -rf '$(DESTDIR)$(PREFIX)/lib/cordon'
	cp -R --preserve=timestamps build/bin build/lib  build/include '$(DESTDIR)$(PREFIX)'
	rm -rf '$(MANUAL)'
	mkdir -p '$(MANUAL)/tests'
	cp -R README.md CHANGELOG.md docs '$(MANUAL)'
	cp -R tests/exercises tests/examples '$(MANUAL)/tests'

dist:
	@mkdir -p build
	tar --create --gzip --file build/cordon-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	    --exclude=__pycache__ --transform 's,^,cordon-$(VERSION)/,' \
	    hal heap kernel monitor linker tests docs Makefile README.md CHANGELOG.md .clang-format .clang-tidy

clean:
	rm -rf build
