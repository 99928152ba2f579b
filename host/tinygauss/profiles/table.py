"""Builds a table, measures its error, and says what kept that from being smaller."""

import warnings
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

import numpy as np

from tinygauss.errors import InputError
from tinygauss.files.output import StrPath
from tinygauss.job import Job
from tinygauss.profiles import measure
from tinygauss.profiles.format import (
    MOST_PIECES,
    encode,
    pieces_within,
    table_bytes,
    table_distribution,
)
from tinygauss.profiles.grid import SourceGrid, make_grid
from tinygauss.profiles.knots import choose_knots, fit
from tinygauss.profiles.piecewise import Floats, PiecewiseLinear
from tinygauss.profiles.profile import Profile
from tinygauss.profiles.source import CFiles, write_c
from tinygauss.stats.claim import Claim
from tinygauss.stats.distributions import Distribution, describe

U_ERROR = 1e-6
FIRMWARE_BYTES = 32768
"""The most that the firmware holds. A table grows past it only if the u-error needs that."""

_LEAST_U_ERROR, _MOST_U_ERROR = 1e-8, 0.1
_MOST_ROUNDING_ERROR = 1e-3  # beyond this, the samples take only a few hundred values
_UNSEEN_DISTANCE = 1e-7  # shifts a chi-square statistic of 10^8 samples by 10
_ATTEMPTS = 4


@dataclass(frozen=True, eq=False)
class Table:
    """A sampler table, as `make_table` gives it. `profile` is what it was made from."""

    words: bytes = field(repr=False)
    """The array that `tg_table_f32` reads, little-endian."""
    profile: Distribution = field(repr=False)
    u_error: float
    """Measured on the C sampler's float32 output."""
    pieces: int
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.words)

    @property
    def name(self) -> str:
        return describe(self.profile)

    @property
    def law(self) -> PiecewiseLinear:
        """What the table holds, with pdf, cdf, sf and ppf."""
        return table_distribution(
            self.words, f"the table of {self.name}, u-error {self.u_error:.2g}"
        )

    def reference(self) -> Distribution:
        """What to test samples against: the profile, unless the table had to smooth it."""
        is_true = measure.distance(self.words, self.profile) <= _UNSEEN_DISTANCE
        return self.profile if is_true else self.law

    def job(self, **settings: Any) -> Job:
        """A `Job` that draws from this table on any target. `settings` are its seed and stream."""
        return Job("profile", table=self.words, distribution=self.reference(), **settings)

    def write_c(self, path: StrPath, *, name: str | None = None) -> CFiles:
        """Write the table as a C source file, with a header beside it.

        Parameters
        ----------
        path : str or Path
            FILE.c. An existing file is replaced only if it is a generated table.
        name : str, optional
            The array is called NAME_table; by default FILE_table.

        Returns
        -------
        CFiles
            The two paths and the array's name.

        Examples
        --------
        >>> make_table(Profile([0, 1], [1, 2])).write_c("ramp.c").array
        'ramp_table'
        """
        summary = f"{self.pieces} pieces, {self.size} bytes, u-error {self.u_error:.2g}"
        title = PurePath(self.name).name  # a folder would differ from machine to machine
        return write_c(path, self.words, title, summary, name)


def make_table(
    profile: Distribution, *, u_error: float | None = None, max_bytes: int | None = None
) -> Table:
    """Build the table from which `tg_table_f32` draws samples of a distribution.

    Parameters
    ----------
    profile : Profile or a frozen continuous SciPy distribution
    u_error : float, optional
        The largest gap to allow between the distribution functions of the samples and the
        profile. If it cannot be met, InputError says why. By default the aim is 1e-6, and a miss
        only adds a note.
    max_bytes : int, optional
        The most that the table may take.

    Returns
    -------
    Table
        Give it to `Generator.profile`, or write it out with its `write_c`.

    Examples
    --------
    >>> table = make_table(Profile([0, 1, 3], [0, 2, 0]))
    >>> table.size, table.u_error < 1e-6
    (36, True)
    """
    _check_arguments(profile, u_error, max_bytes)
    aim = u_error or U_ERROR
    most = MOST_PIECES if max_bytes is None else pieces_within(max_bytes)
    ample = min(most, pieces_within(FIRMWARE_BYTES))
    gaps, gap_notes = _gaps_to_keep(profile, ample, most)
    with warnings.catch_warnings(action="ignore"):  # SciPy's, from far out in the tails
        cells = make_grid(profile, gaps, aim / 64)
        table = _closest_table(profile, cells, aim, ample, most)
    notes = (profile.notes if isinstance(profile, Profile) else ()) + gap_notes
    if table.u_error > aim:
        is_full = table.pieces == most and table.u_error > 2 * cells.rounding_error()
        shortfall = _shortfall(table, aim, is_full)
        if u_error or (table.u_error > _MOST_ROUNDING_ERROR and not is_full):
            raise InputError(shortfall)
        notes += (shortfall,)
    return replace(table, notes=notes)


def _closest_table(
    distribution: Distribution, cells: SourceGrid, aim: float, ample: int, most: int
) -> Table:
    """Build tables with ever tighter limits, until the measured u-error meets `aim`.

    The fit sees neither rounding nor what lies between its points, so its limit leaves a margin.
    """
    rounding = cells.rounding_error()
    limit = 0.9 * max(aim - rounding, aim / 8)
    for _ in range(_ATTEMPTS):
        knots = choose_knots(cells, limit, ample, most)
        words = encode(cells.points[knots], fit(cells, knots).triangles())
        table = Table(
            words, distribution, measure.u_error(words, distribution, cells.points), len(knots) - 1
        )
        if table.u_error <= aim or table.pieces == most or rounding > aim:
            break
        limit /= 2
    return table


def _check_arguments(profile: Distribution, u_error: float | None, max_bytes: int | None) -> None:
    if not isinstance(profile, Distribution):
        raise InputError(
            "give a Profile, the result of load_profile or a frozen SciPy distribution"
        )
    Claim(distribution=profile)
    if u_error is not None and not (
        isinstance(u_error, Real) and _LEAST_U_ERROR <= float(u_error) <= _MOST_U_ERROR
    ):
        raise InputError(
            f"the u-error must lie between {_LEAST_U_ERROR:g} and {_MOST_U_ERROR:g}, not {u_error}"
        )
    if max_bytes is not None and not (
        isinstance(max_bytes, Integral) and max_bytes >= table_bytes(1)
    ):
        raise InputError(
            f"the byte budget must be a whole number of at least {table_bytes(1)}, not {max_bytes}"
        )


def _gaps_to_keep(
    distribution: Distribution, ample: int, most: int
) -> tuple[Floats, tuple[str, ...]]:
    """The stretches of zero to keep. If clipping made too many, its narrowest are dropped."""
    gaps = distribution.gaps() if isinstance(distribution, PiecewiseLinear) else np.empty((0, 2))
    clipped = distribution.clipped_positions if isinstance(distribution, Profile) else np.empty(0)
    is_noise = np.searchsorted(clipped, gaps[:, 0]) < np.searchsorted(clipped, gaps[:, 1], "right")
    measured = int(np.count_nonzero(~is_noise))
    if 2 * measured + 1 > most:
        raise InputError(
            f"{describe(distribution)} has {measured:,} stretches of zero, and keeping samples out "
            f"of them takes at least {table_bytes(2 * measured + 1):,} bytes; the table may have "
            f"{table_bytes(most):,}. Allow more bytes, or merge neighbouring rows."
        )
    widths = np.where(is_noise, gaps[:, 1] - gaps[:, 0], np.inf)
    kept, bridged = np.split(np.argsort(-widths, kind="stable"), [max(ample // 3, measured)])
    if not len(bridged):
        return gaps, ()
    note = (
        f"Clipping left {len(gaps):,} stretches of zero. The baseline is averaged across the "
        f"narrowest {len(bridged):,}, of width up to {widths[bridged[0]]:.3g}, so samples can "
        "fall in those."
    )
    return gaps[np.sort(kept)], (note,)


def _shortfall(table: Table, aim: float, is_full: bool) -> str:
    reached = f"{table.name} reaches a u-error of {table.u_error:.2g}, not {aim:g}"
    if is_full:
        return (
            f"In {table.size:,} bytes {reached}. A larger table or a smoother profile does better."
        )
    return (
        f"In float32 {reached}: its values are too far apart where the density is highest, or end "
        "before the tail does. Measure positions from the peak, in units near its width."
    )
