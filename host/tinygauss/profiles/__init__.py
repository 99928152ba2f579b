"""Tables for the library's table sampler, from measured profiles and SciPy distributions."""

from tinygauss.profiles.format import table_distribution
from tinygauss.profiles.load import load_profile
from tinygauss.profiles.profile import Profile
from tinygauss.profiles.table import FIRMWARE_BYTES, U_ERROR, Table, make_table

__all__ = [
    "FIRMWARE_BYTES",
    "U_ERROR",
    "Profile",
    "Table",
    "load_profile",
    "make_table",
    "table_distribution",
]
