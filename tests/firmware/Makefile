# make CORDON=/usr/local/lib/cordon [BOARD=microbit CPU=cortex-m0]
BOARD ?= mps2-an385
CPU ?= cortex-m3
CFLAGS := -mcpu=$(CPU) -g -O2 -specs=nano.specs

# Cordon's one line, for compiling and for linking.
CFLAGS += -B$(CORDON)/ -specs=cordon.specs

firmware.elf: startup.o tasks.o main.o
	arm-none-eabi-gcc $(CFLAGS) -nostartfiles -Wl,--gc-sections -T$(BOARD).ld -Tfirmware.ld $^ -o $@

%.o: %.c
	arm-none-eabi-gcc $(CFLAGS) -c $<
