"""Windows of every width over a series, for faults whose extent is not known beforehand."""

import numpy as np

from tinygauss.stats.arrays import Floats, Integers


def windows(count: int, growth: int, width: int = 1) -> tuple[Integers, Integers, Floats]:
    """Cover `count` places with windows, again and again at widths that grow by `growth`.

    Returns each window's start, its end (exclusive), and the factor by which to multiply its
    p-value so that every width gets the same share of alpha.
    """
    tilings = []
    while count >= 2 * width:
        tilings.append(np.linspace(0, count, count // width + 1).astype(int))
        width *= growth
    first = np.concatenate([np.empty(0, int), *(cuts[:-1] for cuts in tilings)])
    last = np.concatenate([np.empty(0, int), *(cuts[1:] for cuts in tilings)])
    sizes = np.array([len(cuts) - 1 for cuts in tilings], int)
    return first, last, np.repeat(sizes, sizes) * float(len(tilings))


def window_sums(values: Floats, first: Integers, last: Integers) -> Floats:
    running = np.concatenate([[0], np.cumsum(values)])
    sums: Floats = running[last] - running[first]
    return sums
