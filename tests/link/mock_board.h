// A board in host memory with a clock of its own, for the real command loop to run on.
#ifndef MOCK_BOARD_H
#define MOCK_BOARD_H

#include "board.h"

// Clears the line and the time, sets the cycle counter, and starts the application.
void mock_power_on(uint32_t cycles, bool counter_runs);

// Delivers bytes and runs app_poll once. Returns the number of bytes then in mock_output.
size_t mock_poll(const uint8_t *bytes, size_t count);

extern uint8_t mock_output[1u << 20u];
extern double mock_seconds;          // advanced by sending, at the baud rate, and by sleeping
extern uint32_t mock_unmasked_calls; // of the "costly" method, with interrupts enabled

#endif
