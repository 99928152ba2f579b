"""Samples and profiles to and from files."""

from tinygauss.files.capture import Capture, write_samples
from tinygauss.files.output import check_writable, write_file
from tinygauss.files.samples import Line, PassedOver, Samples

__all__ = [
    "Capture",
    "Line",
    "PassedOver",
    "Samples",
    "check_writable",
    "write_file",
    "write_samples",
]
