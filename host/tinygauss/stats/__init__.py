"""The statistical battery: are these samples independent draws from the stated distribution?

Samples are cut into blocks (blocks.py). The first block fixes the cells to count in (layout.py,
rounding.py), one pass fills them (accumulator.py), the law is set beside the counts (tally.py),
and the checks (checks/) give one verdict (battery.py). A failure is traced to its cause
(causes.py), and a pass needs enough samples to mean something (power.py).
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tinygauss.stats.result import Check, Curves, Finding, Verdict, Verification

if TYPE_CHECKING:
    from tinygauss.stats.verification import assert_normal, part_size, verify, verify_parallel

__all__ = [
    "Check",
    "Curves",
    "Finding",
    "Verdict",
    "Verification",
    "assert_normal",
    "part_size",
    "verify",
    "verify_parallel",
]


def __getattr__(name: str) -> Any:
    """Load NumPy and SciPy only for those who verify, not for those who only read results."""
    if name in __all__:
        return getattr(import_module("tinygauss.stats.verification"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
