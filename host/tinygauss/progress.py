"""How long work tells a caller where it stands."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]
"""Called with the amount done since the last call."""

Watcher = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Given a step's name and its size, if known; the step runs inside the context."""


@contextmanager
def unwatched(_step: str, _size: int | None) -> Iterator[Advance]:
    yield lambda _done: None
