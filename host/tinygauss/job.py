"""A job: which samples to make. The same job gives the same bits on every target."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tinygauss.errors import InputError
from tinygauss.sampling.method import PARAMETER_SLOTS, Method
from tinygauss.sampling.methods import (
    ALL_METHODS,
    DEFAULT_METHOD,
    PARAMETERS,
    method_named,
    method_taking,
)
from tinygauss.sampling.ranges import check_scale, check_seed, sigma_from_fwhm

DEFAULT_SEED = 1

# In fixed point, full scale then lies at 8σ.
_DEFAULT_SIGMA = {"<f4": 1.0, "<i2": 2.0**12, "<i4": 2.0**28}


@dataclass(frozen=True, init=False)
class Job:
    """One method's sequence for one seed.

    Parameters
    ----------
    method : str
        A method's name, such as "ziggurat", "polar" or "truncated".
    seed, stream : int
        64 and 32 bits, as for `tg_seed`.
    mean, sigma : float
        σ is 1 by default. In fixed point both are counts, and σ is an eighth of full scale.
    fwhm : float, optional
        The full width at half maximum, in place of `sigma`.
    table, distribution : optional
        For "profile": the table's bytes, and what its samples should follow. `Table.job` fills
        in both.
    **given : float
        The method's own parameters: `low` and `high` for "truncated", `correlation` for
        "correlated".

    Raises
    ------
    InputError
        If a setting is out of range, or the method would ignore it.

    Examples
    --------
    >>> Job("truncated", seed=7, low=3.0).arguments()
    {'low': 3.0, 'high': inf}
    """

    method: str
    seed: int
    stream: int
    mean: float
    sigma: float | None
    fwhm: float | None
    table: bytes | None = field(repr=False)
    distribution: Any = field(compare=False, repr=False)
    parameters: Mapping[str, float] = field(hash=False)

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        seed: int = DEFAULT_SEED,
        stream: int = 0,
        mean: float = 0.0,
        sigma: float | None = None,
        *,
        fwhm: float | None = None,
        table: bytes | None = None,
        distribution: Any = None,
        parameters: Mapping[str, float] | None = None,  # `given` again, for dataclasses.replace
        **given: float | None,
    ) -> None:
        own = {**(parameters or {}), **given}
        vars(self).update(
            method=method,
            seed=seed,
            stream=stream,
            mean=mean,
            sigma=sigma,
            fwhm=fwhm,
            table=table,
            distribution=distribution,
            parameters={name: value for name, value in own.items() if value is not None},
        )
        check_seed(seed, stream)
        self._refuse_ignored()
        if sigma is not None and fwhm is not None:
            raise InputError("σ and FWHM both give the width; leave one out")
        check_scale(mean, self.scale, self.dtype)
        self.arguments()
        if self.record.needs_table and not table:
            raise InputError(f"the {method} method needs a table; give --profile FILE")

    @property
    def record(self) -> Method:
        """The method's record."""
        return method_named(self.method)

    @property
    def dtype(self) -> str:
        """The NumPy type of the samples."""
        return self.record.dtype

    @property
    def scale(self) -> float:
        """σ, with the default filled in."""
        if self.fwhm is None:
            return _DEFAULT_SIGMA[self.dtype] if self.sigma is None else self.sigma
        sigma = sigma_from_fwhm(self.fwhm)
        return sigma if self.dtype == "<f4" else round(sigma)

    def arguments(self) -> dict[str, float]:
        """The method's own parameters as the library gets them, with the defaults filled in."""
        given = {p.name: self.parameters.get(p.name, p.default) for p in self.record.parameters}
        return self.record.prepare(self.mean, self.scale, **given)

    def settings(self) -> bytes:
        """The bytes of the C `job_settings`."""
        slots, arguments = [0.0] * PARAMETER_SLOTS, self.arguments()
        for parameter in self.record.parameters:
            slots[parameter.slot] = arguments[parameter.name]
        code, number = ("f", float) if self.dtype == "<f4" else ("i", int)
        scale = number(self.mean), number(self.scale)
        return struct.pack(f"<QI2{code}{PARAMETER_SLOTS}f", self.seed, self.stream, *scale, *slots)

    def _refuse_ignored(self) -> None:
        record = self.record
        ignored = []
        if not record.is_scaled:
            scale = {"the mean": self.mean or None, "σ": self.sigma, "the FWHM": self.fwhm}
            ignored += [f"{what}; leave it out" for what in scale if scale[what] is not None]
        for name in self.parameters:
            if name not in PARAMETERS:
                raise InputError(f"no method has a parameter {name!r}; check its spelling")
            if all(name != parameter.name for parameter in record.parameters):
                ignored += [
                    f"{PARAMETERS[name].meaning}; use the method {method_taking(name).name}"
                ]
        # A method of the user's own firmware may read a table.
        has_table = self.table is not None or self.distribution is not None
        if has_table and not record.needs_table and self.method in ALL_METHODS:
            ignored += ["the table; use the method profile"]
        if ignored:
            raise InputError(f"{self.method} would ignore {ignored[0]}")
