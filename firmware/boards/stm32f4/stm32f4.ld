/* One layout for every STM32F4. The regions have the largest sizes in the family, and the
   assertions at the end check the board's own sizes. CCM RAM is not used: QEMU has none. */
ENTRY(reset_handler)

MEMORY
{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 2048K
    /* The stack is at the bottom of RAM, so an overflow faults instead of overwriting data. */
    STACK (rw) : ORIGIN = 0x20000000, LENGTH = 16K
    RAM (rw) : ORIGIN = 0x20000000 + 16K, LENGTH = 368K
}

stack_bottom = ORIGIN(STACK);
stack_top = ORIGIN(STACK) + LENGTH(STACK);

SECTIONS
{
    .vectors : { KEEP(*(.vectors)) } > FLASH
    .text : { *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.*) } > FLASH
    .ARM.extab : { *(.ARM.extab*) } > FLASH
    .ARM.exidx : {
        __exidx_start = .;
        *(.ARM.exidx*)
        __exidx_end = .;
    } > FLASH
    .init_array : ALIGN(4) {
        constructors_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        constructors_end = .;
    } > FLASH

    .data : ALIGN(8) {
        data_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        data_end = .;
    } > RAM AT > FLASH
    data_image = LOADADDR(.data);
    .bss (NOLOAD) : ALIGN(8) {
        bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(8);
        bss_end = .;
    } > RAM AT > RAM
    PROVIDE(end = bss_end);
}

ASSERT(data_image + SIZEOF(.data) <= ORIGIN(FLASH) + board_flash_kb * 1K, "the board's flash is full")
ASSERT(bss_end <= ORIGIN(STACK) + board_ram_kb * 1K, "the board's RAM is full")
