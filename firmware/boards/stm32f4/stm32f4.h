// Declarations shared by the STM32F4 source files.
#ifndef STM32F4_H
#define STM32F4_H

#include "board.h"
#include "registers.h"

#define QUOTE(text) #text
#define STRING(macro) QUOTE(macro)

// The build defines BOARD_ID as the name of a file in definitions/.
#include STRING(BOARD_ID.h)

#define MHZ 1000000u

// One poll takes at least 7 cycles. At 16 MHz this limit is therefore over 100 ms, the time that ST
// allows for a crystal to start. At 180 MHz it is 10 ms, enough for several bytes at the lowest
// baud rate.
#define POLL_LIMIT (1u << 18u)

// Polls until the masked bits equal `value`, and returns false on a timeout. Every wait for a
// register goes through this function, so none can hang.
static inline bool wait_for(const volatile uint32_t *reg, uint32_t mask, uint32_t value) {
    for (uint32_t polls = POLL_LIMIT; polls != 0; polls--) {
        if ((*reg & mask) == value) {
            return true;
        }
    }
    return false;
}

static inline bool wait_until_set(const volatile uint32_t *reg, uint32_t mask) {
    return wait_for(reg, mask, mask);
}

static inline void set_field(volatile uint32_t *reg, uint32_t mask, uint32_t value) {
    *reg = (*reg & ~mask) | FIELD(mask, value);
}

// A peripheral ignores writes for a few cycles after its clock starts. Reading the register back
// takes long enough to cover them.
static inline void enable_peripheral(volatile uint32_t *reg, uint32_t mask) {
    *reg |= mask;
    (void)*reg;
}

typedef struct {
    board_clock_source source;
    uint32_t core_hz;
    uint32_t apb1_hz;
} clock_rates;

clock_rates clock_start(void);

void uart_start(clock_rates clock);
void uart_finish_sending(void);
bool uart_has_input(void);

void reset_handler(void);
void systick_handler(void);
void usart2_handler(void);

#endif
