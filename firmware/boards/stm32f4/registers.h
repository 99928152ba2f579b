// Every register and field that the firmware uses, with the names from ST's and Arm's manuals. A
// field is defined as its mask. The tests compare each line with the vendor's description.
#ifndef REGISTERS_H
#define REGISTERS_H

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define BITS(lowest, width) (((1u << (uint32_t)(width)) - 1u) << (uint32_t)(lowest))

// Shifts a value to the position of the field that has this mask.
#define FIELD(mask, value) ((uint32_t)(value) * ((mask) & (0u - (mask))))

#define RCC_CR REGISTER(0x40023800u)
#define RCC_CR_HSION BITS(0, 1)
#define RCC_CR_HSIRDY BITS(1, 1)
#define RCC_CR_HSEON BITS(16, 1)
#define RCC_CR_HSERDY BITS(17, 1)
#define RCC_CR_HSEBYP BITS(18, 1)
#define RCC_CR_PLLON BITS(24, 1)
#define RCC_CR_PLLRDY BITS(25, 1)

#define RCC_PLLCFGR REGISTER(0x40023804u)
#define RCC_PLLCFGR_PLLM BITS(0, 6)
#define RCC_PLLCFGR_PLLN BITS(6, 9)
#define RCC_PLLCFGR_PLLP BITS(16, 2)
#define RCC_PLLCFGR_PLLSRC BITS(22, 1)
#define RCC_PLLCFGR_PLLQ BITS(24, 4)

#define RCC_CFGR REGISTER(0x40023808u)
#define RCC_CFGR_SW BITS(0, 2)
#define RCC_CFGR_SWS BITS(2, 2)
#define RCC_CFGR_HPRE BITS(4, 4)
#define RCC_CFGR_PPRE1 BITS(10, 3)
#define RCC_CFGR_PPRE2 BITS(13, 3)

#define RCC_AHB1ENR REGISTER(0x40023830u)
#define RCC_AHB1ENR_GPIOAEN BITS(0, 1)

#define RCC_APB1ENR REGISTER(0x40023840u)
#define RCC_APB1ENR_USART2EN BITS(17, 1)
#define RCC_APB1ENR_PWREN BITS(28, 1)

#define FLASH_ACR REGISTER(0x40023c00u)
#define FLASH_ACR_LATENCY BITS(0, 3) // the part of the field that every STM32F4 has
#define FLASH_ACR_PRFTEN BITS(8, 1)
#define FLASH_ACR_ICEN BITS(9, 1)
#define FLASH_ACR_DCEN BITS(10, 1)

#define PWR_CR REGISTER(0x40007000u)
#define PWR_CR_VOS BITS(14, 2) // the F407 has only the lower bit
#define PWR_CR_ODEN BITS(16, 1)
#define PWR_CR_ODSWEN BITS(17, 1)

#define PWR_CSR REGISTER(0x40007004u)
#define PWR_CSR_VOSRDY BITS(14, 1)
#define PWR_CSR_ODRDY BITS(16, 1)
#define PWR_CSR_ODSWRDY BITS(17, 1)

#define GPIOA_MODER REGISTER(0x40020000u)
#define GPIOA_MODER_MODER2 BITS(4, 2)
#define GPIOA_MODER_MODER3 BITS(6, 2)

#define GPIOA_OSPEEDR REGISTER(0x40020008u)
#define GPIOA_OSPEEDR_OSPEEDR2 BITS(4, 2)

#define GPIOA_PUPDR REGISTER(0x4002000cu)
#define GPIOA_PUPDR_PUPDR3 BITS(6, 2)

#define GPIOA_AFRL REGISTER(0x40020020u)
#define GPIOA_AFRL_AFRL2 BITS(8, 4)
#define GPIOA_AFRL_AFRL3 BITS(12, 4)

#define USART2_SR REGISTER(0x40004400u)
#define USART2_SR_ORE BITS(3, 1)
#define USART2_SR_RXNE BITS(5, 1)
#define USART2_SR_TC BITS(6, 1)
#define USART2_SR_TXE BITS(7, 1)

#define USART2_DR REGISTER(0x40004404u)
#define USART2_BRR REGISTER(0x40004408u)

#define USART2_CR1 REGISTER(0x4000440cu)
#define USART2_CR1_RE BITS(2, 1)
#define USART2_CR1_TE BITS(3, 1)
#define USART2_CR1_RXNEIE BITS(5, 1)
#define USART2_CR1_UE BITS(13, 1)

#define USART2_IRQ 38

#define DBGMCU_IDCODE REGISTER(0xe0042000u)
#define DBGMCU_IDCODE_DEV_ID BITS(0, 12)

#define DBGMCU_CR REGISTER(0xe0042004u)
#define DBGMCU_CR_DBG_SLEEP BITS(0, 1)

// The core's own registers, from the ARMv7-M Architecture Reference Manual.

#define DWT_CTRL REGISTER(0xe0001000u)
#define DWT_CTRL_CYCCNTENA BITS(0, 1)

#define DWT_CYCCNT REGISTER(0xe0001004u)

#define SYST_CSR REGISTER(0xe000e010u)
#define SYST_CSR_ENABLE BITS(0, 1)
#define SYST_CSR_TICKINT BITS(1, 1)
#define SYST_CSR_CLKSOURCE BITS(2, 1)

#define SYST_RVR REGISTER(0xe000e014u)
#define SYST_CVR REGISTER(0xe000e018u)

#define NVIC_ISER1 REGISTER(0xe000e104u) // interrupts 32 to 63
#define NVIC_ICER1 REGISTER(0xe000e184u)

#define SCB_VTOR REGISTER(0xe000ed08u)

#define SCB_AIRCR REGISTER(0xe000ed0cu)
#define SCB_AIRCR_SYSRESETREQ BITS(2, 1)
#define SCB_AIRCR_VECTKEY BITS(16, 16)

#define SCB_CFSR REGISTER(0xe000ed28u)

#define SCB_CPACR REGISTER(0xe000ed88u)
#define SCB_CPACR_CP10 BITS(20, 2)
#define SCB_CPACR_CP11 BITS(22, 2)

#define DCB_DEMCR REGISTER(0xe000edfcu)
#define DCB_DEMCR_TRCENA BITS(24, 1)

#endif
