// The vector table, the reset handler, and the fault handler, which reports a fault and resets.
#include <string.h>

#include "stm32f4.h"

#define AIRCR_KEY 0x05fau
#define COPROCESSOR_FULL_ACCESS 3u

typedef void (*handler)(void);

// From stm32f4.ld.
extern char stack_top[], data_image[], data_start[], data_end[], bss_start[], bss_end[];
extern const handler constructors_start[], constructors_end[];

// For stm32f4.ld, which checks that the image fits.
#define EXPORT_TO_LINKER(name, value) __asm__(".global " #name "\n.set " #name ", " STRING(value))
EXPORT_TO_LINKER(board_flash_kb, BOARD_FLASH_KB);
EXPORT_TO_LINKER(board_ram_kb, BOARD_RAM_KB);

int main(void);

static size_t bytes_between(const void *start, const void *end) {
    return (uintptr_t)end - (uintptr_t)start;
}

__attribute__((noreturn)) static void restart(void) {
    uart_finish_sending();
    __asm__ volatile("dsb" ::: "memory");
    SCB_AIRCR = FIELD(SCB_AIRCR_VECTKEY, AIRCR_KEY) | SCB_AIRCR_SYSRESETREQ;
    __asm__ volatile("dsb" ::: "memory");
    for (;;) {
    }
}

__attribute__((used, noreturn)) static void report_fault(uint32_t address) {
    app_fault(address, SCB_CFSR);
    restart();
}

// On a fault, the core pushes the address of the faulting instruction as the seventh word on the
// stack. After a stack overflow that word cannot be read, so the address is reported as 0. If less
// than 2 KB of stack is left, the stack pointer is reset to the top before the report is sent.
__attribute__((naked)) static void fault_handler(void) {
    __asm__ volatile("movs r0, #0\n"
                     "ldr r1, =stack_bottom\n"
                     "ldr r2, =stack_top\n"
                     "subs r1, sp, r1\n"
                     "it hs\n"
                     "ldrhs r0, [sp, #24]\n"
                     "cmp r1, #2048\n"
                     "it lt\n"
                     "movlt sp, r2\n"
                     "b report_fault\n"
                     ".ltorg");
}

// MemManage, BusFault and UsageFault stay disabled, so they arrive as HardFault. So does any
// exception that has no handler in this table.
__attribute__((section(".vectors"), used)) static const struct {
    void *initial_stack;
    handler reset, nmi, hard_fault, unused[11], systick, interrupts[USART2_IRQ + 1];
} vectors = {
    .initial_stack = stack_top,
    .reset = reset_handler,
    .nmi = fault_handler,
    .hard_fault = fault_handler,
    .systick = systick_handler,
    .interrupts = {[USART2_IRQ] = usart2_handler},
};

void reset_handler(void) {
    SCB_CPACR |= FIELD(SCB_CPACR_CP10, COPROCESSOR_FULL_ACCESS) |
                 FIELD(SCB_CPACR_CP11, COPROCESSOR_FULL_ACCESS);
    SCB_VTOR = (uintptr_t)&vectors;
    __asm__ volatile("dsb\n isb" ::: "memory");

    memcpy(data_start, data_image, bytes_between(data_start, data_end));
    memset(bss_start, 0, bytes_between(bss_start, bss_end));
    for (const handler *constructor = constructors_start; constructor != constructors_end;
         constructor++) {
        (*constructor)();
    }
    main();
    restart();
}
