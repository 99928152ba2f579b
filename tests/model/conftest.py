import itertools
import subprocess

import pytest

from tinygauss.model import Machine

PRELUDE = """
.syntax unified
.thumb
.macro function name
.balign 16
.global \\name
.type \\name, %function
\\name:
.endm
"""


@pytest.fixture(scope="session")
def assemble(tmp_path_factory):
    """Turn assembly, in which `;` separates instructions, into an image."""
    folder = tmp_path_factory.mktemp("assembly")
    numbers = itertools.count()

    def build(source):
        stem = folder / str(next(numbers))
        code, elf = stem.with_suffix(".o"), stem.with_suffix(".elf")
        subprocess.run(
            ["arm-none-eabi-as", "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-o", code],
            input=f"{PRELUDE}{source}\n",
            text=True,
            check=True,
        )
        layout = ["-Ttext=0x08000000", "-Tdata=0x20000000", "--entry=0x08000000"]
        subprocess.run(["arm-none-eabi-ld", *layout, code, "-o", elf], check=True)
        return elf

    return build


@pytest.fixture(scope="session")
def machine(assemble):
    """Load assembly that begins with the body of a function `f`."""
    return lambda source, **options: Machine(assemble(f"function f; {source}"), **options)
