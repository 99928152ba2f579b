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
    BOARD_CLOCK_NO_PLL,   // the RC oscillator alone: the PLL did not lock
    BOARD_CLOCK_EMULATED, // no clock controller, as in QEMU
} board_clock_source;

typedef struct {
    const char *name;
    uint32_t core_hz;
    board_clock_source clock_source;
} board_info;

// Starts the clocks, the cycle counter and the UART at BOARD_START_BAUD.
board_info board_init(void);

// Takes the oldest received byte, if there is one. Bytes are buffered by an interrupt, so they
// survive a long board_write. An overrun loses bytes and nothing else.
bool board_read(uint8_t *byte);

// Returns once the UART has taken the last byte.
void board_write(const uint8_t *bytes, size_t count);

// Whether the UART's divider comes within 2% of this rate.
bool board_baud_possible(uint32_t baud);

// Finishes sending, then changes to a possible rate.
void board_set_baud(uint32_t baud);

// Milliseconds since board_init, derived from the core clock. Wraps.
uint32_t board_millis(void);

// The DWT cycle counter. Wraps; constant where there is none.
uint32_t board_cycles(void);

// Masks or unmasks interrupts, so that a timing holds only the code under test.
void board_interrupts(bool enabled);

// Sleeps until the next interrupt: a received byte or the millisecond tick.
void board_idle(void);

// Supplied by the application. Called on a processor fault with the faulting instruction's address
// and the Configurable Fault Status Register; the board resets when it returns.
void app_fault(uint32_t address, uint32_t status);

#endif
