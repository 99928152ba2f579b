"""Frames on the wire: kind, sequence number, body and CRC-32, COBS-encoded and ended by a zero."""

import struct
import zlib
from typing import NamedTuple

from cobs import cobs

LONGEST_FRAME = 4096
_HEADER = struct.Struct("<BH")
_CRC = struct.Struct("<I")


class Frame(NamedTuple):
    """One message. A reply carries the sequence number of its request."""

    kind: int
    sequence: int
    body: bytes


def encode(frame: Frame) -> bytes:
    """Encode a frame with a zero byte on each side. The first zero ends any earlier noise."""
    data = _HEADER.pack(frame.kind, frame.sequence) + frame.body
    return b"\0%b\0" % cobs.encode(data + _CRC.pack(zlib.crc32(data)))


def _decode(encoded: bytes) -> Frame | None:
    try:
        data = cobs.decode(encoded)
    except cobs.DecodeError:
        return None
    checked, crc = data[: -_CRC.size], data[-_CRC.size :]
    if len(checked) < _HEADER.size or crc != _CRC.pack(zlib.crc32(checked)):
        return None
    kind, sequence = _HEADER.unpack_from(checked)
    return Frame(kind, sequence, checked[_HEADER.size :])


class FrameDecoder:
    """Finds the intact frames in a byte stream, however it is split. Its memory use is bounded."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Frame]:
        """Return the frames that `data` completes."""
        *finished, rest = (self._unfinished + data).split(b"\0")
        self._unfinished = rest[: LONGEST_FRAME + 1]
        decoded = (_decode(piece) for piece in finished if len(piece) <= LONGEST_FRAME)
        return [frame for frame in decoded if frame]
