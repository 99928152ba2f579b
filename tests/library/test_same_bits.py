"""One seed, one sequence: on every core, compiler and optimisation level."""

import json
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

from support.library import INCLUDE, job_for, sources
from tinygauss import Job
from tinygauss.boards import SOURCES
from tinygauss.methods import MAIN_METHODS, METHODS
from tinygauss.targets.native import NativeTarget

SAMPLES = 40_000
JOBS = [
    *(job_for(name, seed=2**63 + 5, stream=2**31 + 7) for name in METHODS),
    *(Job("truncated", low=low, high=high) for low, high in [(6, None), (-3.1, -3), (0.1, 9)]),
    Job("correlated", mean=1.1, sigma=0.3, correlation=-1),
    Job("add-noise", mean=1.1, sigma=0.3),
    *(Job(name, mean=-7.1, sigma=0.3) for name in MAIN_METHODS),
    Job(sigma=3.7),
    Job(sigma=0),
    Job("ziggurat-q15", mean=-30_000, sigma=32_767),
    *(
        Job("ziggurat-q31", mean=mean, sigma=sigma)
        for mean, sigma in [(5, 1), (-(2**31), 99_999), (2**30, 2**29 - 1), (7, 2**29), (0, 2**30)]
    ),
]
HARD = "-mfloat-abi=hard"
M4 = f"-mcpu=cortex-m4 {HARD} -mfpu=fpv4-sp-d16"
# Each machine with where its code and its RAM start, and the RAM's size.
MACHINES = {
    "cortex-m0": ("microbit", 0, 0x2000_0000, 0x4000),
    "cortex-m3": ("mps2-an385", 0, 0x2000_0000, 0x10000),
    "cortex-m4": ("mps2-an386", 0, 0x2000_0000, 0x10000),
    "cortex-m7": ("mps2-an500", 0, 0x2000_0000, 0x10000),
    "cortex-m33": ("mps2-an505", 0x1000_0000, 0x3800_0000, 0x10000),
}


@pytest.fixture(scope="module")
def expected():
    return [f"{NativeTarget().checksum(job, SAMPLES):08x}" for job in JOBS] + ["00000000"]


def as_c(job):
    words = np.frombuffer(job.table or bytes(4), "<u4")
    table = f"(const uint32_t[]){{{', '.join(map(hex, words))}}}, {words.size}"
    settings = ", ".join(map(str, job.settings()))
    return f"{{{list(METHODS).index(job.method)}, {{{{{settings}}}}}, {table}}}"


def compile_objects(folder, command):
    rows = ",".join(map(as_c, JOBS))
    (folder / "jobs.h").write_text(
        f"#define SAMPLES {SAMPLES}\nstatic const listed_job jobs[] = {{{rows}}};\n"
    )
    app = SOURCES / "app"
    files = [
        *sources(),
        app / "job.c",
        *app.glob("*methods.c"),
        Path(__file__).parent / "checksums.c",
    ]
    flags = ["-Wall", "-Wextra", "-Werror", INCLUDE, f"-I{app}", "-I."]
    subprocess.run([*command.split(), *flags, "-c", *files], cwd=folder, check=True)
    return sorted(folder.glob("*.o"))


@pytest.mark.parametrize(
    "command",
    [
        "cc -O0",
        "cc -O3 -ffast-math -march=native",
        "cc -O3 -ffast-math -march=native -DTG_PORTABLE",
        "clang -O3 -ffast-math -march=native",
        "clang -O1 -fsanitize=address,undefined -fno-sanitize-recover=all",
    ],
)
def test_on_the_host(tmp_path, expected, command):
    objects = compile_objects(tmp_path, command)
    subprocess.run([*command.split(), *objects, "-o", tmp_path / "program"], check=True)
    assert subprocess.check_output([tmp_path / "program"], text=True).split() == expected


@pytest.mark.parametrize(
    ("compiler", "cpu", "options"),
    [
        ("gcc", M4, "-O0"),
        ("gcc", M4, "-Og"),
        ("gcc", M4, "-Os -DTG_TABLES_IN_FLASH"),
        ("gcc", M4, "-O2 -fno-omit-frame-pointer"),
        ("gcc", M4, "-O2 -ffixed-r9"),
        ("gcc", M4, "-O3 -ffast-math -flto"),
        ("gcc", M4, "-O3 -ffast-math -DTG_PORTABLE"),
        ("gcc", "-mcpu=cortex-m4", "-Os"),
        ("gcc", "-mcpu=cortex-m4 -mfloat-abi=softfp -mfpu=fpv4-sp-d16", "-O2"),
        ("gcc", "-mcpu=cortex-m0", "-Os"),
        ("gcc", "-mcpu=cortex-m3", "-O2 -ffast-math"),
        ("gcc", f"-mcpu=cortex-m7 {HARD}", "-O3"),
        ("gcc", f"-mcpu=cortex-m33 {HARD}", "-O2"),
        ("clang", M4, "-O0"),
        ("clang", M4, "-O3 -ffast-math"),
        ("clang", "-mcpu=cortex-m4 -mfloat-abi=soft", "-Oz"),
        ("clang", "-mcpu=cortex-m0", "-O2"),
    ],
)
def test_on_a_cortex_m(tmp_path, expected, compiler, cpu, options):
    machine, code, ram, ram_bytes = MACHINES[cpu.split()[0].removeprefix("-mcpu=")]
    gcc = f"arm-none-eabi-gcc -mthumb {cpu}"
    clang = f"clang --target=arm-none-eabi -ffreestanding -fshort-enums {cpu}"
    command = f"{gcc if compiler == 'gcc' else clang} {options} -DSTACK_TOP={ram + ram_bytes}"
    objects = compile_objects(tmp_path, command)
    script = tmp_path / "image.ld"
    script.write_text(
        f"SECTIONS {{ .text {code} : {{ KEEP(*(.vectors)) *(.text* .rodata*) }}"
        f" .ARM.exidx : {{ *(.ARM.exidx*) }} .data {ram} : {{ *(.data* .bss*) }} }}"
    )
    image = tmp_path / "image.elf"
    link = [*gcc.split(), "-nostartfiles", "-Wl,-z,noexecstack", f"-T{script}"]
    subprocess.run([*link, *options.split()[:1], *objects, "-o", image], check=True)
    qemu = ["qemu-system-arm", "-M", machine, "-nodefaults", "-nographic", "-kernel", image]
    qemu += ["-semihosting-config", "enable=on,chardev=out", "-chardev", "stdio,id=out"]
    printed = subprocess.run(qemu, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    assert printed.stdout.decode().split() == expected


def test_a_seed_keeps_its_sequence():
    """The file holds what released versions gave. Changing it breaks users' replays."""
    released = json.loads((Path(__file__).parent / "sequences.json").read_text())
    for method, crc in released.items():
        samples = np.concatenate(
            list(NativeTarget().stream(job_for(method, seed=42, stream=3), 10**6))
        )
        assert f"{zlib.crc32(samples):08x}" == crc, method
    assert set(released) == set(METHODS)
