// A tiny application that lets the tests drive the board support by itself. It announces its clock,
// obeys the commands below and echoes every other byte. Numbers are sent as 32-bit words.
#include "board.h"

static volatile uint32_t constructed;
static volatile float initialised = 1.5f;

__attribute__((constructor)) static void construct(void) {
    constructed++;
}

static void send(uint32_t word) {
    board_write((const uint8_t *)&word, sizeof word);
}

static uint8_t receive(void) {
    uint8_t byte;
    while (!board_read(&byte)) {
        board_idle();
    }
    return byte;
}

static uint32_t receive_word(void) {
    uint32_t word = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        word |= (uint32_t)receive() << shift;
    }
    return word;
}

static void pause(uint32_t milliseconds) {
    for (uint32_t start = board_millis(); board_millis() - start < milliseconds;) {
        board_idle();
    }
}

__attribute__((naked, noinline)) static void undefined_instruction(void) {
    __asm__ volatile("udf #0");
}

static void recurse(uint32_t depth) {
    volatile uint32_t frame[16] = {depth};
    if (depth != 0) {
        recurse(depth - 1);
    }
    (void)frame[0];
}

void app_fault(uint32_t address, uint32_t status) {
    send(address);
    send(status);
}

int main(void) {
    board_info board = board_init();
    send(board.core_hz);
    send(board.clock_source);
    for (;;) {
        uint8_t command = receive();
        switch (command) {
        case 'B': {
            uint32_t baud = receive_word();
            send(board_baud_possible(baud));
            board_set_baud(baud);
            break;
        }
        case 'P':
            pause(receive_word());
            board_write(&command, 1);
            break;
        case 'S':
            send(constructed);
            send((uint32_t)(initialised * 2.0f));
            break;
        case 'U':
            send((uintptr_t)undefined_instruction & ~1u);
            undefined_instruction();
            break;
        case 'R':
            recurse(receive_word());
            break;
        default:
            board_write(&command, 1);
        }
    }
}
