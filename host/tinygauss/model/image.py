"""The bytes and symbols of an ELF image."""

from bisect import bisect_right
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from tinygauss.errors import InputError

FLASH = 0x0800_0000
SRAM = 0x2000_0000


class Image:
    """A bare-metal Arm program linked for an STM32's memory map."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._read(ELFFile(file))
        except (OSError, ELFError) as error:
            raise InputError(
                f"cannot read {path} as an ELF image ({error}); make one with `tinygauss build`"
            ) from error

    def _read(self, elf: ELFFile) -> None:
        table = elf.get_section_by_name(".symtab")
        if elf["e_machine"] != "EM_ARM" or table is None:
            raise ELFError("it is not an Arm program with symbols")
        segments = list(elf.iter_segments("PT_LOAD"))
        # Take the bytes from the sections, because a segment may also cover the file's headers.
        sections = [
            (section["sh_addr"], segment["p_paddr"] - segment["p_vaddr"], section.data())
            for section in elf.iter_sections()
            for segment in segments
            if section["sh_type"] != "SHT_NOBITS"
            and section["sh_size"]
            and segment.section_in_segment(section)
        ]
        self.stored: dict[int, bytes] = {at + shift: data for at, shift, data in sections}
        """The bytes that are flashed into the chip, by address."""
        self.copied: dict[int, bytes] = {at: data for at, shift, data in sections if shift}
        """The bytes that start-up code copies to RAM, by their address in RAM."""
        self.symbols: dict[str, int] = {}
        functions = {0: "?"}
        for symbol in table.iter_symbols():
            address = symbol["st_value"]
            if symbol["st_info"]["type"] == "STT_FUNC":
                address &= ~1  # the Thumb bit
                functions[address] = symbol.name
            self.symbols[symbol.name] = address
        self._functions = functions
        self._starts = sorted(functions)

    def symbol(self, name: str) -> int:
        """Return the address of a function or variable."""
        if name not in self.symbols:
            raise InputError(f"{self.path} has no symbol {name}; check the name and the image")
        return self.symbols[name]

    def function_at(self, address: int) -> tuple[int, str]:
        """Return the start and name of the function that holds this address."""
        start = self._starts[bisect_right(self._starts, address) - 1]
        return start, self._functions[start]
