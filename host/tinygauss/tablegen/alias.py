"""Walker's alias table, which picks an item by weight in constant time.

The Ziggurat uses one to pick an edge, and the profile sampler uses one to pick a triangle.
"""

from collections.abc import Sequence


def alias_slots(weights: Sequence[int], slot_size: int) -> tuple[list[int], list[int]]:
    """Each slot's threshold and alias. The weights are integers whose mean is `slot_size`.

    This is Vose's method. Each item has one slot. A light item does not fill its slot, so a heavy
    item, the alias, gets the rest. If an item fills its slot exactly, the threshold is 0 and the
    alias is the item itself.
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
