"""The statistical battery: are these samples independent draws from the stated distribution?

Samples are cut into blocks (blocks.py). The first block fixes the cells to count in (layout.py,
rounding.py), one pass fills them (accumulator.py), the law is set beside the counts (tally.py),
and the checks (checks/) give one verdict (battery.py). A failure is traced to its cause
(causes.py), and a pass needs enough samples to mean something (power.py).
"""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported on first use, which keeps start-up quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
