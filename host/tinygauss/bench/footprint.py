"""Measures the flash and RAM that a program needs for the library functions that it calls."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from tinygauss.toolchain import tools
from tinygauss.toolchain.boards import SOURCES

_LIBRARY = SOURCES / "lib" / "tinygauss"
_LAYOUT = """SECTIONS {
    .text 0x08000000 : { *(.text*) *(.rodata*) }
    .data 0x20000000 : AT(ADDR(.text) + SIZEOF(.text)) { *(.data*) }
    .bss : { *(.bss*) }
    /DISCARD/ : { *(.ARM.exidx*) }
}"""


@dataclass(frozen=True)
class Footprint:
    flash: int
    """Code and tables. A table in RAM counts too, because its initial values are in flash."""
    ram: int
    tables: int


class Library:
    """The library's object files, which can be linked without the rest of the firmware."""

    def __init__(self, folder: Path, flags: Sequence[str]) -> None:
        self._folder = folder
        self._compiler: list[str | Path] = [tools.require(tools.COMPILER), *flags]
        (folder / "layout.ld").write_text(_LAYOUT, encoding="ascii")
        sources = sorted((_LIBRARY / "src").glob("*.c"))
        options = ["-ffunction-sections", "-fdata-sections", f"-I{_LIBRARY / 'include'}"]
        self._run(*options, "-c", *sources)

    def link(self, functions: Iterable[str]) -> Path:
        """Link an image that has only `tg_seed`, these functions, and what they use."""
        image = self._folder / "program.elf"
        roots = [f"-Wl,--require-defined={name}" for name in functions]
        options = ["-nostartfiles", "-Tlayout.ld", "-Wl,--gc-sections,--entry=tg_seed"]
        self._run(*options, *roots, *sorted(self._folder.glob("*.o")), "-o", image)
        return image

    def footprint(self, functions: Iterable[str]) -> Footprint:
        with self.link(functions).open("rb") as file:
            elf = ELFFile(file)
            loaded = [part for part in elf.iter_sections() if part["sh_flags"] & SH_FLAGS.SHF_ALLOC]
            symbols = elf.get_section_by_name(".symtab").iter_symbols()
            return Footprint(
                flash=sum(part["sh_size"] for part in loaded if part["sh_type"] != "SHT_NOBITS"),
                ram=sum(part["sh_size"] for part in loaded if part.name != ".text"),
                tables=sum(s["st_size"] for s in symbols if s["st_info"]["type"] == "STT_OBJECT"),
            )

    def _run(self, *arguments: str | Path) -> None:
        tools.run([*self._compiler, *arguments], doing="measuring the library", cwd=self._folder)


@contextmanager
def compiled_library(*flags: str) -> Iterator[Library]:
    """Compile the library with the firmware's compiler flags. `flags` add to or override them."""
    build = json.loads((SOURCES / "build.json").read_text(encoding="utf-8"))
    # Pass each option only once. If -mcpu comes twice, for example, GCC compiles for the last
    # value but may link the libraries of another core.
    last = {
        flag.partition("=")[0]: flag for flag in (*build["cpu_flags"], build["optimize"], *flags)
    }
    with tempfile.TemporaryDirectory() as folder:
        yield Library(Path(folder), list(last.values()))


def public_functions(names: Iterable[str]) -> list[str]:
    """The functions among `names` that tinygauss.h declares."""
    header = (_LIBRARY / "include" / "tinygauss.h").read_text(encoding="utf-8")
    return [name for name in names if f" {name}(" in header]
