// What the files of the STM32F4 support share.
#ifndef STM32F4_H
#define STM32F4_H

#include "board.h"
#include "registers.h"

#define QUOTE(text) #text
#define STRING(macro) QUOTE(macro)

// The build defines BOARD_ID as the name of a file in definitions/.
#include STRING(BOARD_ID.h)

#define MHZ 1000000u

// A poll takes 7 cycles or more, so this is over 100 ms at 16 MHz, which is what ST allows a
// crystal, and 10 ms at 180 MHz, several bytes at the lowest baud rate.
#define POLL_LIMIT (1u << 18u)

// Whether the masked bits took this value in time. The firmware waits in no other way.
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

// A peripheral ignores writes for a few cycles after its clock starts; reading back covers them.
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
