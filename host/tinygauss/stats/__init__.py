"""The battery of tests: are these samples independent draws from the stated distribution?

1. The samples are cut into equal blocks (blocks.py).
2. The first block fixes the *cells*, the bins of a very fine histogram (layout.py, rounding.py).
3. One pass over all blocks fills the cells and other totals (accumulator.py, repetition.py).
4. Each cell's count is set beside its probability (tally.py).
5. The checks (checks/) give p-values, and those give one verdict (battery.py).
6. A failure is traced to its cause (causes.py). A pass needs enough samples (power.py).
"""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported on first use, which keeps start-up quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
