/* Each board's driver against mock registers: what QEMU's models forgive, or leave out. */
#include "hal/drivers/uart.h"
#include "hal/io.h"
#include "monitor/shell/editor.h"
#include "stand_ins.h"

/* The build compiles each board's file with its name as a prefix. */
void microbit_board_init(void), nucleo_board_init(void);
void microbit_board_uart_put(uint8_t byte), nucleo_board_uart_put(uint8_t byte);
int microbit_board_uart_poll(void), nucleo_board_uart_poll(void), mps2_board_uart_poll(void);
unsigned nucleo_time_ticks_per_second(void);

static unsigned reads, status, revision;

/* After a reset, port A's registers hold the debug pins. */
static unsigned read_nucleo(addr_t address)
{
    switch (address) {
    case 0x40020000:
        return 0xA8000000;
    case 0x4002000C:
        return 0x64000000;
    case 0x40020020:
        return 0x00A0F00B;
    case 0x40023830:
    case 0x40023840:
        return 0x00100000;
    case 0x40023800: /* silicon starts on its internal oscillator */
        return 0x83;
    case 0x40004400:
        return ++reads > 3 ? status : 0;
    default:
        reads += 100;
        return 'x';
    }
}

TEST(nucleo_keeps_the_debug_pins_and_other_clocks)
{
    mock_read = read_nucleo;
    nucleo_board_init();
    EXPECT(mock_write_index(0x40023830, 0x00100001) == 0);
    EXPECT(mock_write_index(0x40023840, 0x00120001) == 1);
    EXPECT(mock_write_index(0x40020020, 0x00A0770B) > 1);
    EXPECT(mock_write_index(0x40020000, 0xA80000A0) > mock_write_index(0x40020020, 0x00A0770B));
    EXPECT(mock_write_index(0x4002000C, 0x64000040) > 1 &&
           nucleo_time_ticks_per_second() == 16000000);
}

TEST(nucleo_waits_for_room_and_clears_an_overrun)
{
    mock_read = read_nucleo;
    status = 1 << 7;
    nucleo_board_uart_put('a');
    EXPECT(reads == 4 && mock_write_index(0x40004404, 'a') == 0);
    EXPECT(nucleo_board_uart_poll() == IO_NONE && reads < 100);
    status = 1 << 3; /* with no byte waiting, only the read of DR ends the interrupt */
    EXPECT(nucleo_board_uart_poll() == IO_OVERRUN && reads > 100);
    status = 1 << 5;
    EXPECT(nucleo_board_uart_poll() == 'x');
}

static unsigned read_microbit(addr_t address)
{
    switch (address) {
    case 0x40000100: /* the crystal */
        return mock_write_index(0x40000000, 1) >= 0 && ++reads > 3;
    case 0xF0000FE0:
        return 1;
    case 0xF0000FE8:
        return revision << 4;
    case 0x4000211C:
        return ++reads > 3;
    case 0x40002124:
    case 0x40002480:
        return status;
    default:
        EXPECT(address != 0x40002518); /* reading an empty RXD stops the UART */
        return 0;
    }
}

TEST(microbit_waits_for_its_crystal_and_powers_early_chips)
{
    mock_read = read_microbit;
    for (revision = 0; revision < 8; revision++) {
        mock_write_count = reads = 0;
        microbit_board_init();
        bool early = revision == 0 || revision == 1 || revision == 3;
        EXPECT(reads == 4 && (mock_write_index(0x40000504, 0xC007FFDF) >= 0) == early);
        EXPECT((mock_write_index(0x40006C18, 0x8000) >= 0) == early);
    }
}

TEST(microbit_awaits_each_byte_and_clears_an_error)
{
    mock_read = read_microbit;
    microbit_board_uart_put('a');
    EXPECT(reads == 4 && mock_write_index(0x4000211C, 0) == 0 &&
           mock_write_index(0x4000251C, 'a') == 1);
    EXPECT(microbit_board_uart_poll() == IO_NONE);
    status = 1;
    EXPECT(microbit_board_uart_poll() == IO_OVERRUN);
    EXPECT(mock_write_index(0x40002124, 0) > 0 && mock_write_index(0x40002480, 1) > 0);
}

static unsigned read_mps2(addr_t address)
{
    return address == 0x40004004 ? 1 << 3 | 1 << 1 : 'x';
}

TEST(mps2_clears_an_overrun)
{
    mock_read = read_mps2;
    EXPECT(mps2_board_uart_poll() == IO_OVERRUN);
    EXPECT(mock_write_index(0x4000400C, 2) == 0 && mock_write_index(0x40004004, 1 << 3) == 1);
}

static unsigned cycles_per_tick;

static unsigned read_mps3(addr_t address)
{
    if (address == 0x59302018)
        return reads++ ? 1000 : 0;
    return address == 0xE000E018 ? 0xFFFFFF - cycles_per_tick : 0;
}

TEST(mps3_tells_the_boards_counter_from_qemus)
{
    void mps3_board_init(void);
    unsigned mps3_time_ticks_per_second(void);
    mock_read = read_mps3;
    cycles_per_tick = 1010;
    mps3_board_init();
    EXPECT(mps3_time_ticks_per_second() == 32000000);
    reads = 0;
    cycles_per_tick = 1600;
    mps3_board_init();
    EXPECT(mps3_time_ticks_per_second() == 20000000);
}

static const char *arriving;

/* A '!' stands for an overrun. */
static int next_arrival(void)
{
    return !*arriving ? IO_NONE : *arriving++ == '!' ? IO_OVERRUN : arriving[-1];
}

TEST(a_line_with_an_overrun_never_runs)
{
    mock_uart_poll = next_arrival;
    arriving = "free a\rfree !b\rdump\r";
    uart_receive();
    struct editor editor = {0};
    enum edit_result results[3];
    unsigned count = 0;
    for (int byte; (byte = io_poll()) != IO_NONE;)
        count += (results[MIN(count, 2)] = editor_feed(&editor, byte)) != EDIT_GOES_ON;
    EXPECT(count == 3 && results[0] == EDIT_LINE && results[1] == EDIT_DAMAGED);
    EXPECT(results[2] == EDIT_LINE && strcmp(editor.line, "dump") == 0);
}

TEST(a_full_ring_leaves_bytes_in_the_uart)
{
    char text[301] = {0};
    for (int i = 0; i < 300; i++)
        text[i] = (char)('a' + i % 23);
    mock_uart_poll = next_arrival;
    arriving = text;
    uart_receive();
    EXPECT(arriving == text + IO_BURST && mock_write_index(0xE000E180, 1 << 5) == 0);
    for (int i = 0; i < 300; i++)
        EXPECT(io_poll() == text[i]);
    EXPECT(mock_write_index(0xE000E100, 1 << 5) > 0);
}
