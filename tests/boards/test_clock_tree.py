"""The modelled peripherals, driven register by register with ST's usual settings."""

import pytest

from tinygauss.model import ModelError
from tinygauss.model.stm32f4 import Stm32f4

RCC_CR, PLLCFGR, CFGR, AHB1ENR, APB1ENR = (0x40023800 + n for n in (0, 4, 8, 0x30, 0x40))
PWR_CR, PWR_CSR, ACR = 0x40007000, 0x40007004, 0x40023C00
MODER, AFRL = 0x40020000, 0x40020020
SR, DR, BRR, CR1 = (0x40004400 + n for n in (0, 4, 8, 12))
HSE_ON, PLL_ON, ORE = 0x10081, 0x1010081, 1 << 3
POLL = None


def pll(m=8, n=336, p=2, q=7):
    return [(PLLCFGR, 0x20400000 | q << 24 | (p // 2 - 1) << 16 | n << 6 | m)]


# STM32CubeF4's values for 168 MHz from 8 MHz, which are not the firmware's.
STEPS = {
    "power": [(APB1ENR, 0x10020000), (PWR_CR, 0x4000)],
    "crystal": [(RCC_CR, HSE_ON), (RCC_CR, POLL)],
    "factors": pll(),
    "lock": [(RCC_CR, PLL_ON), (RCC_CR, POLL)],
    "flash": [(ACR, 0x705)],
    "switch": [(CFGR, 0x9402)],
    "pins": [(AHB1ENR, 0x100001), (MODER, 0xA80000A0), (AFRL, 0x7700)],
    "uart": [(BRR, 0x16D), (CR1, 0x202C)],
    "then": [],
}


def access(chip, address, value=None):
    (block,) = (block for block in chip.peripherals if block.base == address & ~0x3FF)
    offset = address - block.base
    return block.read(offset) if value is None else block.write(offset, value)


def start(**changed):
    chip = Stm32f4("disco_f407vg")
    for step in (STEPS | changed).values():
        for address, value in step:
            for _ in range(10 if value is POLL else 1):
                access(chip, address, value)
    return chip


@pytest.mark.parametrize(
    ("changed", "core_hz", "baud"),
    [
        ({}, 168e6, 42e6 / 365),
        ({"factors": pll(p=4)}, 84e6, 21e6 / 365),
        ({"switch": [(CFGR, 0x1082)]}, 84e6, 42e6 / 365),
        ({"switch": [(CFGR, 1)]}, 8e6, 8e6 / 365),
        ({"switch": []}, 16e6, 16e6 / 365),
        ({"uart": [(BRR, 0x15), (CR1, 0xA02C)]}, 168e6, 42e6 / (8 * 1.625)),
        ({"uart": []}, 168e6, 0),
    ],
)
def test_clock_and_baud_follow_from_the_registers(changed, core_hz, baud):
    chip = start(**changed)
    assert (chip.core_hz, chip.baud) == (core_hz, pytest.approx(baud))
    chip.reset()
    assert (chip.core_hz, chip.baud, chip.flash_acr) == (16e6, 0, 0)


FORBIDDEN = {
    "PLL M is 1": {"factors": pll(m=1)},
    "PLL N is 433": {"factors": pll(n=433)},
    "PLL Q is 1": {"factors": pll(q=1)},
    "PLL input is 4 MHz": {"factors": pll(m=2, n=84)},
    "PLL input is 0.8 MHz": {"factors": pll(m=10)},
    "PLL VCO is 99 MHz": {"factors": pll(n=99)},
    "PLL VCO is 434 MHz": {"factors": pll(m=4, n=217)},
    "PLL Q output is 56 MHz": {"factors": pll(q=6)},
    "PLLCFGR was changed while": {"then": pll(n=300)},
    "reserved bit of RCC": {"factors": [(PLLCFGR, 0x07405408)]},
    "reserved bit of PWR": {"power": [(APB1ENR, 0x10020000), (PWR_CR, 0xC000)]},
    "PLL was started from a source that is not ready": {"crystal": [(RCC_CR, HSE_ON)]},
    "switched to a source that is not ready": {"lock": [(RCC_CR, PLL_ON)]},
    "HSEBYP was changed": {"then": [(RCC_CR, PLL_ON | 1 << 18)]},
    "switched off": {"then": [(RCC_CR, HSE_ON)]},
    "runs at 169 MHz; RM0090 allows 168": {"factors": pll(n=338, q=8)},
    "runs at 168 MHz; RM0090 allows 144": {"power": [(APB1ENR, 0x10020000), (PWR_CR, 0)]},
    "scale was changed while": {"then": [(PWR_CR, 0)]},
    "4 wait states at 168 MHz": {"flash": [(ACR, 0x704)]},
    "0 wait states at 168 MHz": {"then": [(ACR, 0)]},
    "APB1 runs at 84 MHz": {"switch": [(CFGR, 0x9002)]},
    "APB2 runs at 168 MHz": {"switch": [(CFGR, 0x1402)]},
    "PWR was used with its clock off": {"power": [(PWR_CR, 0x4000)]},
    "GPIOA was used with its clock off": {"pins": [(AFRL, 0x7700)]},
    "USART2 was used with its clock off": {"then": [(APB1ENR, 0), (DR, 1)]},
    "PA3 is not on AF7": {"then": [(AFRL, 0x8700)]},
    "PA2 is not on AF7": {"then": [(MODER, 0xA8000080)]},
    "taken from the debugger": {"then": [(MODER, 0xA0)]},
    "divider is below 1": {"then": [(BRR, 15)]},
    "8 data bits without parity": {"then": [(CR1, 0x242C)]},
    "given a byte before": {"uart": [(DR, 1)]},
    "no RCC register at offset 0x74": {"then": [(RCC_CR + 0x74, 0)]},
}


@pytest.mark.parametrize("complaint", FORBIDDEN)
def test_what_the_manual_forbids_is_refused(complaint):
    with pytest.raises(ModelError, match=complaint):
        start(**FORBIDDEN[complaint])


def test_an_overrun_interrupts_until_status_and_data_are_read():
    chip = start()
    chip.to_device.extend(b"abc")
    chip.overrun()
    assert access(chip, DR) == ord("a")
    assert chip.interrupts() == (38,)
    assert access(chip, SR) == 0xC0 | ORE
    access(chip, DR)
    assert access(chip, SR) == 0xC0
    assert not chip.interrupts()
