"""The firmware on the cycle model, which answers the firmware's own reads of the cycle counter."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from tinygauss.job import Job
from tinygauss.model.blocks import Passage
from tinygauss.model.chip import Chip
from tinygauss.model.microcontroller import Microcontroller
from tinygauss.model.port import ModelPort
from tinygauss.model.profile import CycleProfile, Recorder
from tinygauss.model.stm32f4 import Stm32f4
from tinygauss.progress import Advance
from tinygauss.targets.base import Cycles
from tinygauss.targets.device import DeviceTarget
from tinygauss.toolchain import firmware
from tinygauss.toolchain.boards import DEFAULT_BOARD, find_board


class ModelTarget(DeviceTarget):
    """Runs `image`, by default the firmware built for `board`, on a model of that board's chip.

    With `wait_states=False` the same image is timed as if flash never stalled.
    """

    def __init__(
        self,
        board: str = DEFAULT_BOARD,
        image: Path | None = None,
        wait_states: bool = True,
        *,
        chip: Chip | None = None,
    ) -> None:
        self.wait_states = wait_states
        self.chip = chip or Stm32f4(board)
        self.machine = Microcontroller(image or firmware.build(board), self.chip, wait_states)
        self._port = ModelPort(self.machine)
        super().__init__(self._port, "model", timing="modelled", clock=lambda: self.machine.seconds)

    def stream(self, job: Job, count: int) -> Iterator[NDArray[Any]]:
        chunks = super().stream(job, count)
        while True:
            with self._uncounted():  # the caller may take a timing between two chunks
                chunk = next(chunks, None)
            if chunk is None:
                return
            yield chunk

    def checksum(self, job: Job, count: int, progress: Advance | None = None) -> int:
        with self._uncounted():
            return super().checksum(job, count, progress)

    def time(self, job: Job, count: int, calls: int) -> Cycles:
        """Count the cycles of `calls` calls of `count` samples each, starting with empty caches."""
        self.machine.repeatable = True
        try:
            return super().time(job, count, calls)
        finally:
            self.machine.repeatable = False

    def timing_note(self, block: int) -> str:
        board = self.identity.board
        waits = find_board(board).wait_states if self.wait_states else 0
        return (
            f"modelled: {board}, {waits} flash wait states, calls of {block:,}. Not run on a board."
        )

    def profile(self, job: Job, count: int, calls: int) -> CycleProfile:
        """Time as `time` does, and tell where the method spent its cycles and how much stack."""
        machine = self.machine
        timer = machine.symbol("timing_call")

        def is_timed_call(passage: Passage) -> bool:
            # The firmware's timing_call makes one call through a pointer: the method's.
            return any(
                last.text.startswith("blx ") and machine.image.function_at(last.address)[0] == timer
                for last in passage.instructions[-1:]
            )

        recorder = Recorder(machine.cpu, machine.image, is_timed_call)
        machine.meter.recorder = recorder
        try:
            self.time(job, count, calls)
        finally:
            machine.meter.recorder = None
        return recorder.profile()

    @contextmanager
    def _uncounted(self) -> Iterator[None]:
        self._port.counting = False
        try:
            yield
        finally:
            self._port.counting = True
