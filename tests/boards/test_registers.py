"""Every address and bit in registers.h, and the model's, against the vendors' descriptions."""

import re

import pytest

from support.svd import describe
from tinygauss.model.stm32f4 import Stm32f4
from tinygauss.toolchain import tools
from tinygauss.toolchain.boards import BOARDS, SOURCES

SUPPORT = SOURCES / "boards" / "stm32f4"

# The SVD files lack the core. These are the bases, offsets and positions of Arm's core_cm4.h.
DWT, SYSTICK, SCB, CORE_DEBUG = 0xE0001000, 0xE000E010, 0xE000ED00, 0xE000EDF0
CORE = {
    "DWT_CTRL": DWT + 0x00,
    "DWT_CTRL_CYCCNTENA": 1 << 0,
    "DWT_CYCCNT": DWT + 0x04,
    "SYST_CSR": SYSTICK + 0x00,
    "SYST_CSR_ENABLE": 1 << 0,
    "SYST_CSR_TICKINT": 1 << 1,
    "SYST_CSR_CLKSOURCE": 1 << 2,
    "SYST_RVR": SYSTICK + 0x04,
    "SYST_CVR": SYSTICK + 0x08,
    "SCB_VTOR": SCB + 0x08,
    "SCB_AIRCR": SCB + 0x0C,
    "SCB_AIRCR_SYSRESETREQ": 1 << 2,
    "SCB_AIRCR_VECTKEY": 0xFFFF << 16,
    "SCB_CFSR": SCB + 0x28,
    "SCB_CPACR": SCB + 0x88,
    "SCB_CPACR_CP10": 3 << 10 * 2,
    "SCB_CPACR_CP11": 3 << 11 * 2,
    "DCB_DEMCR": CORE_DEBUG + 0x0C,
    "DCB_DEMCR_TRCENA": 1 << 24,
}

# What a chip's SVD file does not have. The model refuses a write to a bit that a chip lacks.
OVER_DRIVE = {"PWR_CR_ODEN", "PWR_CR_ODSWEN", "PWR_CSR_ODRDY", "PWR_CSR_ODSWRDY"}
NOT_DESCRIBED = {
    "STM32F407": OVER_DRIVE | {"PWR_CR_VOS"},  # stm32f407xx.h has VOS at bit 14
    "STM32F411": OVER_DRIVE | {"USART2_IRQ"},  # stm32f411xe.h has it at 38, like the others
    "STM32F446": set(),
}


def evaluate(header, folder):
    """The value of every constant that the header defines, as the compiler works it out."""
    names = re.findall(r"^#define (\w+) ", header, re.MULTILINE)
    constants = "".join(f"const uint32_t value_{name} = {name};\n" for name in names)
    program = f"{header}\n#undef REGISTER\n#define REGISTER(address) (address)\n{constants}"
    (folder / "values.c").write_text(program)
    assembly = tools.run([tools.require(tools.COMPILER), "-S", "-o-", "values.c"], cwd=folder)
    words = dict(re.findall(r"value_(\w+):\s+\.word\s+(-?\d+)", assembly))
    return {name: int(words[name]) % 2**32 for name in names}


def disagreements(values, chip):
    vendor = describe(chip).values | CORE
    return {name for name, value in values.items() if vendor.get(name) != value}


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_every_definition_is_the_vendors(board, tmp_path):
    values = evaluate((SUPPORT / "registers.h").read_text(), tmp_path)
    assert disagreements(values, board.chip) == NOT_DESCRIBED[board.chip]
    assert not NOT_DESCRIBED[board.chip] & describe(board.chip).values.keys()


def test_a_wrong_address_bit_or_width_is_noticed(tmp_path):
    header = (SUPPORT / "registers.h").read_text()
    header = header.replace("0x40023840u", "0x40023844u")
    header = header.replace("PLLN BITS(6, 9)", "PLLN BITS(6, 8)")
    header = header.replace("UE BITS(13, 1)", "UE BITS(0, 1)")
    wrong = disagreements(evaluate(header, tmp_path), "STM32F446")
    assert wrong == {"RCC_APB1ENR", "RCC_PLLCFGR_PLLN", "USART2_CR1_UE"}


def test_no_other_file_defines_a_register():
    pattern = re.compile(r"\b(REGISTER|BITS)\(|\(volatile \w+ \*\) ?\(?0x")
    defining = [path for path in SOURCES.rglob("*.[ch]") if pattern.search(path.read_text())]
    assert defining == [SUPPORT / "registers.h"]


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_the_model_has_the_vendors_registers(board):
    vendor = describe(board.chip)
    names = {vendor.values[name]: name for name in vendor.at_reset}
    chip = Stm32f4(board.name)
    for block in chip.peripherals:
        for offset in block.registers:
            assert names[block.base + offset].startswith(block.name)
    rcc = chip.peripherals[0]
    for name in ("RCC_CR", "RCC_PLLCFGR", "RCC_CFGR", "RCC_APB1ENR"):
        assert rcc.read(vendor.values[name] - rcc.base) == vendor.at_reset[name]
