/* An STM32F4 with at least 256 KB of flash and 64 KB of RAM. */
ENTRY(Reset_Handler)

MEMORY
{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text* .rodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
    .bss (NOLOAD) : { bss_start = .; *(.bss* COMMON) bss_end = .; } > RAM AT > RAM
    data_image = LOADADDR(.data);
    end = bss_end;
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
