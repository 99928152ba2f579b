"""Times single functions of a bare image."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unicorn.arm_const import UC_ARM_REG_LR, UC_ARM_REG_R0, UC_ARM_REG_S0, UC_ARM_REG_SP

from tinygauss.model.chip import ModelError
from tinygauss.model.flash import Flash
from tinygauss.model.image import SRAM, Image
from tinygauss.model.processor import Halt, Processor
from tinygauss.model.profile import CycleProfile, Recorder

FLASH_BYTES = 1 << 20
SRAM_BYTES = 1 << 20  # more than a chip has, to leave room for long buffers
_RETURN_ADDRESS = 0xE100_0000  # never executable, so the emulator stops there


@dataclass(frozen=True)
class CallResult:
    """What a call returned and cost, from its first instruction to its return, both included."""

    value: int
    cycles: int
    instructions: int
    stack_bytes: int
    float_value: float
    profile: CycleProfile = field(repr=False)


class Machine(Processor):
    """A core with the FPU on and the image's variables initialised. The stack ends the SRAM.

    `flash_acr` is the flash interface's setting: 0x705 is an STM32F407's at 168 MHz. The caches
    stay warm from one call to the next.
    """

    def __init__(self, elf: Path, flash_acr: int = 0) -> None:
        super().__init__(Image(elf), FLASH_BYTES, SRAM_BYTES)
        for address, data in self.image.copied.items():
            self.write(address, data)
        self.meter.flash = Flash(flash_acr)

    def call(
        self, name: str, *integers: int, floats: Sequence[float] = (), max_cycles: int = 10**9
    ) -> CallResult:
        """Call a function with 32-bit arguments, by the hard-float convention."""
        self._pass_arguments([value & 0xFFFF_FFFF for value in integers], floats)
        self.cpu.reg_write(UC_ARM_REG_LR, _RETURN_ADDRESS | 1)
        self.pc = self.symbol(name)
        meter = self.meter
        meter.jump()
        meter.recorder = Recorder(self.cpu, self.image, lambda _first_passage: True)
        meter.alarm = meter.cycles + max_cycles
        cycles, instructions = meter.cycles, meter.instructions

        halt = self.interruptibly(self.resume)
        if halt is Halt.ASKED:
            raise ModelError(f"{name} did not return in {max_cycles} cycles; raise max_cycles")
        if self.pc != _RETURN_ADDRESS:
            cause = halt.name.lower().replace("_", " ")
            raise ModelError(f"{name} stopped at {self.pc:#010x} ({cause}); check its arguments")
        profile = meter.recorder.profile()
        return CallResult(
            value=self.cpu.reg_read(UC_ARM_REG_R0),
            cycles=meter.cycles - cycles,
            instructions=meter.instructions - instructions,
            stack_bytes=profile.stack_bytes,
            float_value=struct.unpack("<f", struct.pack("<I", self.cpu.reg_read(UC_ARM_REG_S0)))[0],
            profile=profile,
        )

    def _pass_arguments(self, words: list[int], floats: Sequence[float]) -> None:
        for index, word in enumerate(words[:4]):
            self.cpu.reg_write(UC_ARM_REG_R0 + index, word)
        for index, number in enumerate(floats):
            self.cpu.reg_write(
                UC_ARM_REG_S0 + index, *struct.unpack("<I", struct.pack("<f", number))
            )
        stacked = b"".join(word.to_bytes(4, "little") for word in words[4:])
        sp = (SRAM + SRAM_BYTES - len(stacked)) & ~7
        self.write(sp, stacked)
        self.cpu.reg_write(UC_ARM_REG_SP, sp)
