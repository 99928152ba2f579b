"""Walker's alias table, for the Ziggurat's edges and for a profile's triangles."""

from collections.abc import Sequence


def alias_slots(weights: Sequence[int], slot_size: int) -> tuple[list[int], list[int]]:
    """Each slot's threshold and alias, for whole weights that average `slot_size`.

    Vose's method: a heavy item fills up the slot of each light one. A slot that its own item fills
    has threshold 0 and is its own alias.
    """
    left = list(weights)
    thresholds, aliases = [0] * len(left), list(range(len(left)))
    light = [index for index, size in enumerate(left) if size < slot_size]
    heavy = [index for index, size in enumerate(left) if size > slot_size]
    while light:
        slot, donor = light.pop(), heavy.pop()
        thresholds[slot], aliases[slot] = left[slot], donor
        left[donor] -= slot_size - left[slot]
        if left[donor] != slot_size:
            (light if left[donor] < slot_size else heavy).append(donor)
    return thresholds, aliases
