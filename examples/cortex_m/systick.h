// A periodic interrupt from the Cortex-M's SysTick timer. In your own project, any timer will do.
#ifndef SYSTICK_H
#define SYSTICK_H

#include <stdint.h>

#define CORE_HZ 16000000u // the clock of an STM32F4 after reset

#define SYST_CSR (*(volatile uint32_t *)0xe000e010)
#define SYST_RVR (*(volatile uint32_t *)0xe000e014)
#define SYST_CVR (*(volatile uint32_t *)0xe000e018)

void SysTick_Handler(void);

static inline void systick_start(uint32_t rate_hz) {
    SYST_RVR = CORE_HZ / rate_hz - 1;
    SYST_CVR = 0;
    SYST_CSR = 7; // enable the timer and its interrupt, on the core clock
}

static inline void systick_stop(void) {
    SYST_CSR = 0;
}

#endif
