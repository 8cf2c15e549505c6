"""Pictures as PNG files."""

import struct
import zlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS_PER_CHANNEL, _TRUE_COLOUR = 8, 2
_NO_FILTER = b"\0"


def encode_png(picture: "NDArray[np.uint8]") -> bytes:
    """`picture` has the shape (height, width, 3)."""
    height, width, _ = picture.shape
    header = struct.pack(">IIBBxxx", width, height, _BITS_PER_CHANNEL, _TRUE_COLOUR)
    rows = zlib.compress(b"".join(_NO_FILTER + row.tobytes() for row in picture))
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", rows) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
