"""The callbacks through which a long operation reports its progress."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]
"""Called with the amount done since the last call."""

Watcher = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Called with a step's name and its total amount of work, or None if that is unknown.

The step runs inside the returned context, and reports to the Advance that the context gives.
"""


@contextmanager
def unwatched(_step: str, _size: int | None) -> Iterator[Advance]:
    """A Watcher that shows nothing."""
    yield lambda _done: None
