// What the application needs from a board.
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BOARD_START_BAUD 115200u

typedef enum {
    BOARD_CLOCK_EXTERNAL, // PLL from the crystal or the ST-LINK's clock
    BOARD_CLOCK_INTERNAL, // PLL from the RC oscillator: the external clock did not start
    BOARD_CLOCK_NO_PLL,   // the RC oscillator alone: the PLL or over-drive did not start
    BOARD_CLOCK_EMULATED, // there is no clock controller, as in QEMU
} board_clock_source;

typedef struct {
    const char *name;
    uint32_t core_hz;
    board_clock_source clock_source;
} board_info;

// Starts the clocks, the cycle counter and the UART at BOARD_START_BAUD.
board_info board_init(void);

// Takes the oldest received byte, or returns false if there is none. An interrupt buffers the
// bytes, so they are not lost during a long board_write. An overrun loses some bytes, and reception
// then continues.
bool board_read(uint8_t *byte);

// Sends the bytes. Returns when the UART has accepted the last one, or has timed out.
void board_write(const uint8_t *bytes, size_t count);

// Whether the UART can run within 2% of this baud rate.
bool board_baud_possible(uint32_t baud);

// Finishes sending, then changes the baud rate. The rate must pass board_baud_possible.
void board_set_baud(uint32_t baud);

// Milliseconds since board_init, derived from the core clock. The count wraps at 2^32.
uint32_t board_millis(void);

// Reads the DWT cycle counter, which wraps at 2^32. Returns a constant if the core has no counter.
uint32_t board_cycles(void);

// Masks or unmasks interrupts, so that a timing includes only the code under test.
void board_interrupts(bool enabled);

// Sleeps until the next interrupt: a received byte or the millisecond tick.
void board_idle(void);

// The application supplies this function. The board calls it on a processor fault, with the address
// of the faulting instruction and the Configurable Fault Status Register. When it returns, the
// board resets.
void app_fault(uint32_t address, uint32_t status);

#endif
