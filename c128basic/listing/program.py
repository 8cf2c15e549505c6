"""A program as it lies in memory: lines of link, number, tokens and zero, then a zero link."""

from collections.abc import Iterable
from typing import NamedTuple

from c128basic.errors import BasicError, Error

BASIC_START = 0x1C01
PROGRAM_ROOM = 0xFF00 - BASIC_START  # the MMU's registers come next
HIGHEST_LINE_NUMBER = 63999
LONGEST_TYPED_LINE = 160
END_LINK = b"\0\0"
_HEAD = 4  # link and line number


class Line(NamedTuple):
    number: int
    tokens: bytes

    @property
    def size(self) -> int:
        """The bytes that it takes in memory."""
        return _HEAD + len(self.tokens) + 1


def line_number_value(digits: bytes) -> int:
    """Spaces count for nothing. Six digits are too many already, so no more are read."""
    return int(digits.replace(b" ", b"").lstrip(b"0")[:6] or 0)


def checked_line_number(digits: bytes) -> int:
    """The same, with the ROM's error for one that is too high."""
    number = line_number_value(digits)
    if number > HIGHEST_LINE_NUMBER:
        raise BasicError(Error.SYNTAX)
    return number


def split_lines(body: bytes) -> list[Line]:
    """The whole lines at the start of `body`, found as the ROM relinks: by their zeros."""
    lines = []
    at = 0
    while (end := body.find(0, at + _HEAD)) >= 0 and (body[at] or body[at + 1]):
        lines.append(Line(body[at + 2] | body[at + 3] << 8, bytes(body[at + _HEAD : end])))
        at = end + 1
    return lines


def link(lines: Iterable[Line], start: int = BASIC_START) -> bytes:
    """The lines as they lie from address `start`, with the zero link that ends them."""
    body = bytearray()
    for line in lines:
        # Past the end of memory a link is useless, but must not look like the program's end.
        following = min(start + len(body) + line.size, 0xFFFF)
        body += following.to_bytes(2, "little") + line.number.to_bytes(2, "little")
        body += line.tokens + b"\0"
    return bytes(body) + END_LINK


def tail(body: bytes) -> bytes:
    """What follows the BASIC part, usually machine code."""
    return body[sum(line.size for line in split_lines(body)) + len(END_LINK) :]
