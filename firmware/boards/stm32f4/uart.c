// USART2 on PA2 (TX) and PA3 (RX): 8 data bits, no parity, 1 stop bit, oversampling by 16.
#include "stm32f4.h"

#define LOWEST_BAUD 9600u
#define LOWEST_DIVIDER 16u
#define INTERRUPT_MASK (1u << (USART2_IRQ - 32u))
#define INPUT_BYTES 2048u // a power of two, so that the counts below may wrap

enum { PIN_ALTERNATE = 2, PIN_FAST = 2, PIN_PULL_UP = 1, PIN_FUNCTION_USART2 = 7 };

static uint32_t bus_hz;
static bool emulated;

// Only the interrupt advances bytes_received, and only board_read advances bytes_taken.
static volatile uint8_t input[INPUT_BYTES];
static volatile uint32_t bytes_received;
static volatile uint32_t bytes_taken;

static uint32_t divider_for(uint32_t baud) {
    return (bus_hz + baud / 2) / baud;
}

void uart_start(clock_rates clock) {
    bus_hz = clock.apb1_hz;
    emulated = clock.source == BOARD_CLOCK_EMULATED;
    enable_peripheral(&RCC_AHB1ENR, RCC_AHB1ENR_GPIOAEN);
    enable_peripheral(&RCC_APB1ENR, RCC_APB1ENR_USART2EN);

    // PA13 and PA14 carry the debugger, so the port's other bits must stay as they are.
    set_field(&GPIOA_AFRL, GPIOA_AFRL_AFRL2, PIN_FUNCTION_USART2);
    set_field(&GPIOA_AFRL, GPIOA_AFRL_AFRL3, PIN_FUNCTION_USART2);
    set_field(&GPIOA_OSPEEDR, GPIOA_OSPEEDR_OSPEEDR2, PIN_FAST);
    set_field(&GPIOA_PUPDR, GPIOA_PUPDR_PUPDR3, PIN_PULL_UP); // an unplugged line stays idle
    set_field(&GPIOA_MODER, GPIOA_MODER_MODER2, PIN_ALTERNATE);
    set_field(&GPIOA_MODER, GPIOA_MODER_MODER3, PIN_ALTERNATE);

    USART2_BRR = divider_for(BOARD_START_BAUD);
    USART2_CR1 = USART2_CR1_UE | USART2_CR1_TE | USART2_CR1_RE | USART2_CR1_RXNEIE;
    NVIC_ISER1 = INTERRUPT_MASK;
}

void usart2_handler(void) {
    if (bytes_received - bytes_taken == INPUT_BYTES) {
        // The buffer is full. Leave the byte in the UART, and disable this interrupt until
        // board_read makes room. An emulator sends no more bytes until then.
        NVIC_ICER1 = INTERRUPT_MASK;
        return;
    }
    // Reading the status and then the data also clears an overrun, which would otherwise raise
    // this interrupt for ever.
    uint32_t status = USART2_SR;
    if (status & (USART2_SR_RXNE | USART2_SR_ORE)) {
        uint8_t byte = (uint8_t)USART2_DR;
        if (status & USART2_SR_RXNE) {
            input[bytes_received % INPUT_BYTES] = byte;
            bytes_received++;
        }
    }
}

bool uart_has_input(void) {
    return bytes_received != bytes_taken;
}

bool board_read(uint8_t *byte) {
    if (!uart_has_input()) {
        return false;
    }
    *byte = input[bytes_taken % INPUT_BYTES];
    bytes_taken++;
    NVIC_ISER1 = INTERRUPT_MASK;
    return true;
}

static bool ready_to_send(void) {
    // QEMU has sent a byte by the time the write ends, so there is no need to wait. Reading the
    // status there would take twice as long as the write itself.
    return emulated || wait_until_set(&USART2_SR, USART2_SR_TXE);
}

void board_write(const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count && ready_to_send(); i++) {
        USART2_DR = bytes[i];
    }
}

void uart_finish_sending(void) {
    wait_until_set(&USART2_SR, USART2_SR_TC);
}

bool board_baud_possible(uint32_t baud) {
    if (baud < LOWEST_BAUD || divider_for(baud) < LOWEST_DIVIDER) {
        return false;
    }
    uint32_t actual = bus_hz / divider_for(baud);
    return (actual > baud ? actual - baud : baud - actual) <= baud / 50;
}

void board_set_baud(uint32_t baud) {
    if (board_baud_possible(baud)) {
        uart_finish_sending();
        USART2_BRR = divider_for(baud);
    }
}
