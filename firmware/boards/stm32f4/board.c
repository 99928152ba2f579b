// Brings the board up, and keeps time with the core's SysTick and cycle counter.
#include "stm32f4.h"

static volatile uint32_t milliseconds;

static void start_cycle_counter(void) {
    DCB_DEMCR |= DCB_DEMCR_TRCENA;
    DWT_CTRL |= DWT_CTRL_CYCCNTENA;
}

board_info board_init(void) {
    clock_rates clock = clock_start();
    start_cycle_counter();

    SYST_RVR = clock.core_hz / 1000u - 1u;
    SYST_CVR = 0;
    SYST_CSR = SYST_CSR_CLKSOURCE | SYST_CSR_TICKINT | SYST_CSR_ENABLE;

    uart_start(clock);
    board_interrupts(true);
    return (board_info){STRING(BOARD_ID), clock.core_hz, clock.source};
}

void systick_handler(void) {
    milliseconds++;
}

uint32_t board_millis(void) {
    return milliseconds;
}

uint32_t board_cycles(void) {
    return DWT_CYCCNT;
}

void board_interrupts(bool enabled) {
    if (enabled) {
        __asm__ volatile("cpsie i" ::: "memory");
    } else {
        __asm__ volatile("cpsid i" ::: "memory");
    }
}

void board_idle(void) {
    // Some debuggers stop the counter as they detach, which is just after flashing.
    if (!(DCB_DEMCR & DCB_DEMCR_TRCENA)) {
        start_cycle_counter();
    }
    // Without this bit, a debugger may be unable to attach to the sleeping core and flash it. The
    // bit is set before every sleep, because some debuggers clear it as they detach. QEMU ignores
    // it.
    DBGMCU_CR |= DBGMCU_CR_DBG_SLEEP;
    // Interrupts are masked between the check and WFI. A masked interrupt still ends WFI, so a byte
    // that arrives just after the check wakes the core at once.
    board_interrupts(false);
    if (!uart_has_input()) {
        // The NOPs are ST's remedy for the erratum "Debugging Sleep/Stop mode with WFE/WFI entry".
        __asm__ volatile("dsb\n wfi\n nop\n nop\n nop" ::: "memory");
    }
    board_interrupts(true);
}
