"""Exception entry and return, which Unicorn does not emulate."""

import struct

from unicorn import UcError, arm_const
from unicorn.arm_const import UC_ARM_REG_CONTROL, UC_ARM_REG_LR, UC_ARM_REG_SP, UC_ARM_REG_XPSR

from tinygauss.model import rules
from tinygauss.model.chip import ModelError
from tinygauss.model.processor import Halt, Processor
from tinygauss.model.system import CFSR, HARD_FAULT, VTOR, System

_SAVED = [getattr(arm_const, f"UC_ARM_REG_{name}") for name in ("R0", "R1", "R2", "R3", "IP", "LR")]
_FRAME = struct.Struct("<8I")  # the registers in _SAVED, then PC and xPSR
_FPU_FRAME_BYTES = 72
_FPU_IN_USE = 4
_THUMB = 1 << 24
_RETURN, _RETURN_WITH_FPU = 0xFFFF_FFF9, 0xFFFF_FFE9

# Bits of CFSR: IBUSERR, PRECISERR and UNDEFINSTR for the causes, and STKERR for failed stacking.
_CAUSES = {Halt.BAD_FETCH: 1 << 8, Halt.BAD_ACCESS: 1 << 9, Halt.BAD_INSTRUCTION: 1 << 16}
_STACKING_FAILED = 1 << 12


class Exceptions:
    """Runs handlers on the main stack.

    All interrupts have the same priority, so only a fault can interrupt a handler.
    """

    def __init__(self, core: Processor, system: System) -> None:
        self._core = core
        self._system = system
        self.active: list[tuple[int, object]] = []
        """Each exception being handled, with the saved registers of the interrupted code."""

    def enter(self, number: int) -> None:
        """Push a frame and go to the exception's handler."""
        core, cpu = self._core, self._core.cpu
        interrupted = cpu.context_save()
        uses_fpu = cpu.reg_read(UC_ARM_REG_CONTROL) & _FPU_IN_USE
        sp = (
            cpu.reg_read(UC_ARM_REG_SP) - _FRAME.size - (_FPU_FRAME_BYTES if uses_fpu else 0)
        ) & ~7
        frame = _FRAME.pack(*map(cpu.reg_read, _SAVED), core.pc, cpu.reg_read(UC_ARM_REG_XPSR))
        try:
            cpu.mem_write(sp, frame)
        except UcError:
            self._system.values[CFSR] |= _STACKING_FAILED
            number = HARD_FAULT
        self.active.append((number, interrupted))
        cpu.reg_write(UC_ARM_REG_SP, sp)
        cpu.reg_write(UC_ARM_REG_LR, _RETURN_WITH_FPU if uses_fpu else _RETURN)
        cpu.reg_write(UC_ARM_REG_XPSR, _THUMB | number)
        vector = core.read(self._system.values[VTOR] + 4 * number, 4)
        core.pc = int.from_bytes(vector, "little") & ~1
        core.meter.jump(rules.EXCEPTION)

    def handle(self, halt: Halt) -> None:
        """Handle a failed fetch, access or instruction.

        A handler's return also arrives here, as a failed fetch from the EXC_RETURN address.
        Anything else is a fault.
        """
        core = self._core
        if self.active and (core.pc | 1) in {_RETURN, _RETURN_WITH_FPU}:
            self._leave()
        elif any(number == HARD_FAULT for number, _ in self.active):
            raise ModelError(
                f"the core locked up: its fault handler faulted at {core.pc:#010x}; "
                f"check that {core.image.path} is firmware for this board"
            )
        else:
            self._system.values[CFSR] |= _CAUSES[halt]
            self.enter(HARD_FAULT)

    def _leave(self) -> None:
        core, cpu = self._core, self._core.cpu
        *registers, core.pc, _ = _FRAME.unpack(core.read(cpu.reg_read(UC_ARM_REG_SP), _FRAME.size))
        cpu.context_restore(self.active.pop()[1])
        for register, value in zip(_SAVED, registers, strict=True):
            cpu.reg_write(register, value)
        core.meter.jump(rules.EXCEPTION)
