"""The firmware in QEMU against the twin, and the life of the QEMU process."""

import os
import signal
import subprocess
import sys
import threading
import zlib
from contextlib import suppress

import psutil
import pytest

from support.library import job_for
from tinygauss.errors import InputError, ToolError
from tinygauss.job import Job
from tinygauss.targets import open_target
from tinygauss.targets.qemu import Qemu, QemuTarget


@pytest.fixture(scope="module")
def qemu():
    with open_target("qemu") as target:
        yield target


def samples(target, job, count):
    return b"".join(chunk.tobytes() for chunk in target.stream(job, count))


def test_identity(qemu, twin):
    identity = qemu.identity
    assert (identity.board, identity.clock_hz) == ("disco_f407vg", 168_000_000)
    assert (identity.clock_source, identity.timing) == ("emulated", None)
    assert identity.version == twin.identity.version
    assert identity.compiler.startswith("GCC ")
    assert set(twin.identity.methods) <= set(identity.methods)


def test_every_method_equals_the_twin(qemu, twin):
    assert twin.identity.methods
    for method in twin.identity.methods:
        job = job_for(method, seed=2**63 + 5, stream=3)
        assert samples(qemu, job, 3001) == samples(twin, job, 3001), method
        assert qemu.checksum(job, 200_001) == twin.checksum(job, 200_001), method


@pytest.mark.parametrize("count", [0, 1, 127, 128, 129, 2048])
def test_the_checksum_is_zlibs_of_the_stream(qemu, count):
    received = samples(qemu, Job(), count)
    assert len(received) == 4 * count
    assert qemu.checksum(Job(), count) == zlib.crc32(received)


def test_progress_adds_up(qemu):
    steps = []
    qemu.checksum(Job(), 2_000_000, steps.append)
    assert sum(steps) == 2_000_000
    assert len(steps) > 2


def test_work_that_is_abandoned_does_not_delay_the_next(qemu, twin):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        qemu.checksum(Job(seed=1), 2**63, interrupt)
    next(qemu.stream(Job(seed=2), 2**63))
    assert samples(qemu, Job(seed=3), 500) == samples(twin, Job(seed=3), 500)


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda qemu: qemu.time(Job(), 1024, 1), "cycle counter does not run on qemu"),
        (lambda qemu: qemu.time(Job(), 1025, 1), "from 0 to 1024 samples"),
        (lambda qemu: qemu.checksum(Job(), -1), "from 0 to 2"),
        (lambda qemu: qemu.checksum(Job(), 2**64), "from 0 to 2"),
        (lambda qemu: qemu.checksum(Job(method="zigurat"), 1), "no method 'zigurat'"),
    ],
)
def test_what_cannot_be_done_is_explained(qemu, run, message):
    with pytest.raises(InputError, match=message):
        run(qemu)


def test_a_missing_image(tmp_path):
    with pytest.raises(InputError, match="there is no image"):
        QemuTarget(tmp_path / "none.elf")


def test_an_image_that_is_no_firmware_leaves_no_process(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    (tmp_path / "notes.elf").write_text("not firmware")
    with pytest.raises(InputError, match="not an ELF file"):
        QemuTarget(tmp_path / "notes.elf")
    assert set(psutil.Process().children(recursive=True)) == before


def test_qemu_failing_to_start_is_quoted(image):
    with pytest.raises(ToolError, match=r"QEMU did not start .*no-such-option"):
        Qemu(image, ["-no-such-option"])


def test_qemu_outlives_the_thread_that_started_it_and_ends_on_an_exception(image):
    before, opened = set(psutil.Process().children(recursive=True)), []
    thread = threading.Thread(target=lambda: opened.append(QemuTarget(image)))
    thread.start()
    thread.join()
    with suppress(ZeroDivisionError), opened[0] as target:
        assert target.checksum(Job(), 0) == 0
        assert set(psutil.Process().children(recursive=True)) > before
        raise ZeroDivisionError
    assert set(psutil.Process().children(recursive=True)) == before
    with pytest.raises(InputError, match="has been closed"):
        target.checksum(Job(), 0)


HOST = """
import pathlib, signal, sys
from tinygauss.job import Job
from tinygauss.targets.qemu import QemuTarget
signal.signal(signal.SIGINT, signal.default_int_handler)
with QemuTarget(pathlib.Path(sys.argv[1])) as target:
    print(flush=True)
    target.checksum(Job(), 2**62)
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
@pytest.mark.parametrize("death", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_host(image, death):
    command = [sys.executable, "-c", HOST, image]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **pipes) as host:
        host.stdout.readline()
        started = psutil.Process(host.pid).children(recursive=True)
        os.killpg(host.pid, death)
    assert len(started) == 2  # QEMU and its watchdog
    for _ in range(200):
        if all(map(has_ended, started)):
            break
        psutil.wait_procs(started, timeout=0.1)
    assert all(map(has_ended, started))
