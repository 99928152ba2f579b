// Takes the core from the 16 MHz RC oscillator (HSI) to the board's full speed, in the order that
// the reference manuals give under "Increasing the CPU frequency" and "Entering Over-drive mode".
#include "stm32f4.h"

#define HSI_MHZ 16u
#define STM32F2_DEVICE_ID 0x411u

// The core runs at source / M * N / P. The PLL has the least jitter when its input, source / M, is
// 2 MHz. A source with an odd number of MHz, such as 25, uses an input of 1 MHz.
#define PLL_INPUT_MHZ (2u - BOARD_EXTERNAL_MHZ % 2u)
#define PLL_VCO_MHZ (2u * BOARD_CORE_MHZ)
#define PLL_N (PLL_VCO_MHZ / PLL_INPUT_MHZ)
#define PLL_P_DIVIDE_BY_2 0u
// The Q output is unused, but may not exceed 48 MHz.
#define PLL_Q ((PLL_VCO_MHZ + 47u) / 48u)

_Static_assert(PLL_VCO_MHZ >= 100 && PLL_VCO_MHZ <= 432,
               "BOARD_CORE_MHZ is outside the PLL's range of 50 to 216");

enum { SYSTEM_CLOCK_HSI = 0, SYSTEM_CLOCK_PLL = 2 };

// Dividers 1, 2, 4, 8 and 16 have the codes 0, 4, 5, 6 and 7.
static uint32_t apb_code(uint32_t divider) {
    return divider == 1 ? 0 : 3u + (uint32_t)__builtin_ctz(divider);
}

static bool select_system_clock(uint32_t source) {
    set_field(&RCC_CFGR, RCC_CFGR_SW, source);
    return wait_for(&RCC_CFGR, RCC_CFGR_SWS, FIELD(RCC_CFGR_SWS, source));
}

// Leaves the core and the buses on the HSI, undivided, with the PLL off.
static void run_from_hsi(void) {
    RCC_CR |= RCC_CR_HSION;
    wait_until_set(&RCC_CR, RCC_CR_HSIRDY);
    select_system_clock(SYSTEM_CLOCK_HSI);
    RCC_CFGR &= ~(RCC_CFGR_HPRE | RCC_CFGR_PPRE1 | RCC_CFGR_PPRE2);
    RCC_CR &= ~RCC_CR_PLLON;
    wait_for(&RCC_CR, RCC_CR_PLLRDY, 0);
}

static bool start_external_clock(void) {
    if (!BOARD_EXTERNAL_IS_CRYSTAL) {
        RCC_CR |= RCC_CR_HSEBYP; // writable only before HSEON
    }
    RCC_CR |= RCC_CR_HSEON;
    if (wait_until_set(&RCC_CR, RCC_CR_HSERDY)) {
        return true;
    }
    RCC_CR &= ~RCC_CR_HSEON;
    return false;
}

static bool start_pll(bool external) {
    // The voltage scale can be chosen only while the PLL is off, and applies once it is on.
    enable_peripheral(&RCC_APB1ENR, RCC_APB1ENR_PWREN);
    set_field(&PWR_CR, PWR_CR_VOS, BOARD_VOLTAGE_SCALE_BITS);

    uint32_t source_mhz = external ? BOARD_EXTERNAL_MHZ : HSI_MHZ;
    set_field(&RCC_PLLCFGR, RCC_PLLCFGR_PLLSRC, external);
    set_field(&RCC_PLLCFGR, RCC_PLLCFGR_PLLM, source_mhz / PLL_INPUT_MHZ);
    set_field(&RCC_PLLCFGR, RCC_PLLCFGR_PLLN, PLL_N);
    set_field(&RCC_PLLCFGR, RCC_PLLCFGR_PLLP, PLL_P_DIVIDE_BY_2);
    set_field(&RCC_PLLCFGR, RCC_PLLCFGR_PLLQ, PLL_Q);
    RCC_CR |= RCC_CR_PLLON;
    if (!wait_until_set(&RCC_CR, RCC_CR_PLLRDY)) {
        return false;
    }
    // ST's own code continues without this flag, so a timeout here is not an error.
    wait_until_set(&PWR_CSR, PWR_CSR_VOSRDY);
    return true;
}

static bool enter_over_drive(void) {
    PWR_CR |= PWR_CR_ODEN;
    if (!wait_until_set(&PWR_CSR, PWR_CSR_ODRDY)) {
        return false;
    }
    PWR_CR |= PWR_CR_ODSWEN;
    return wait_until_set(&PWR_CSR, PWR_CSR_ODSWRDY);
}

static void divide_bus_clocks(void) {
    set_field(&RCC_CFGR, RCC_CFGR_PPRE1, apb_code(BOARD_APB1_DIVIDER));
    set_field(&RCC_CFGR, RCC_CFGR_PPRE2, apb_code(BOARD_APB2_DIVIDER));
}

// ST's errata sheet ES0182 says that revision A of the F405 and F407 has no working prefetch. That
// revision reports a wrong revision number, but it alone has the device ID of an STM32F2.
static bool is_f407_revision_a(void) {
    return (DBGMCU_IDCODE & DBGMCU_IDCODE_DEV_ID) == STM32F2_DEVICE_ID;
}

static bool prepare_flash(void) {
    set_field(&FLASH_ACR, FLASH_ACR_LATENCY, BOARD_WAIT_STATES);
    set_field(&FLASH_ACR, FLASH_ACR_PRFTEN, !is_f407_revision_a());
    FLASH_ACR |= FLASH_ACR_ICEN | FLASH_ACR_DCEN;
    return wait_for(&FLASH_ACR, FLASH_ACR_LATENCY, FIELD(FLASH_ACR_LATENCY, BOARD_WAIT_STATES));
}

static clock_rates full_speed(board_clock_source source) {
    return (clock_rates){source, BOARD_CORE_MHZ * MHZ, BOARD_CORE_MHZ * MHZ / BOARD_APB1_DIVIDER};
}

clock_rates clock_start(void) {
    // A real chip has at least one oscillator running. If none is ready, this is an emulator.
    if ((RCC_CR & (RCC_CR_HSIRDY | RCC_CR_HSERDY)) == 0) {
        return full_speed(BOARD_CLOCK_EMULATED);
    }
    run_from_hsi(); // a debugger may have started the PLL to program the flash faster

    // Set the dividers well before the switch to the PLL: they take up to 16 cycles to apply.
    divide_bus_clocks();
    bool external = start_external_clock();
    if (start_pll(external) && (!BOARD_OVER_DRIVE || enter_over_drive()) && prepare_flash() &&
        select_system_clock(SYSTEM_CLOCK_PLL)) {
        return full_speed(external ? BOARD_CLOCK_EXTERNAL : BOARD_CLOCK_INTERNAL);
    }
    run_from_hsi();
    return (clock_rates){BOARD_CLOCK_NO_PLL, HSI_MHZ * MHZ, HSI_MHZ * MHZ};
}
