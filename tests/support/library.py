"""The C library's sources, and ways to reach inside it."""

import ctypes
import struct
import subprocess
from pathlib import Path

from tinygauss import Generator, Job
from tinygauss.sampling.methods import method_named
from tinygauss.tablegen.functions import MULTIPLIER
from tinygauss.toolchain.boards import SOURCES

LIBRARY = SOURCES / "lib" / "tinygauss"
INCLUDE = f"-I{LIBRARY / 'include'}"
STATE = struct.Struct("<4I4IfHH")


def sources():
    return sorted((LIBRARY / "src").glob("*.c"))


def job_for(method, **settings):
    """A job for any method. The profile's table is two pieces, from -1 to 0.5 to 2.5."""
    slots = (0x6000_0002, 0xFFFF_FFFD, 0xFFFF_FFFE, 0x2000_0001)
    table = struct.pack("<2I3f4I", 0x5447_0001, 2, -1, 0.5, 2.5, *slots)
    return Job(method, table=table if method_named(method).needs_table else None, **settings)


def shared_object(folder, names, extra="", fault=None):
    """Load the named source files and `extra` C; `fault` is (text, replacement) to plant."""
    text = "".join((LIBRARY / "src" / name).read_text() for name in names)
    if fault:
        assert text.count(fault[0]) == 1, "the code no longer has the line to spoil"
        text = text.replace(*fault)
    source = Path(folder) / "part.c"
    source.write_text(text + extra)
    output = source.with_suffix(".so")
    flags = ["-O2", "-shared", "-fPIC", INCLUDE, f"-I{LIBRARY / 'src'}"]
    subprocess.run(["cc", *flags, source, "-o", output], check=True)
    return ctypes.CDLL(str(output))


def step(state):
    """One step of the generator, from its definition: the new state and its output."""
    x, y, z, carry = state
    carry, digit = divmod(MULTIPLIER * x + carry, 2**32)
    return (y, z, digit, carry), digit ^ carry


def state_before(words, last_carry=0x12345678):
    """A state whose next three outputs are `words`: the steps are run backwards."""
    digits, carry = [], last_carry
    for word in reversed(words):
        digit, carry = divmod(carry << 32 | carry ^ word, MULTIPLIER)
        digits.insert(0, digit)
    return (*digits, carry)


def generator_drawing(words, **options):
    """A generator whose uniform source gives these three words next."""
    layers = STATE.unpack(Generator(0).state)[:4]
    return Generator.from_state(STATE.pack(*layers, *state_before(words, **options), 0.0, 0, 1))
