"""Checks tg_quantile on every one of its 2^32 inputs. It takes a few minutes."""

import sys

import numpy as np
from scipy.special import ndtri

from tinygauss import quantile

BLOCK = 1 << 16


def main() -> int:
    worst, falls, last = 0.0, 0, -np.inf
    for start in range(0, 2**32, BLOCK):
        words = np.arange(start, start + BLOCK)
        values = quantile(words)
        worst = max(worst, np.abs(values - ndtri((words + 0.5) / 2**32)).max())
        falls += np.count_nonzero(np.diff(values, prepend=last) < 0)
        last = values[-1]
    print(f"largest error {worst:.3g}, decreasing steps {falls}, largest value {last:.4f}")
    return 0 if worst < 1e-6 and falls == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
