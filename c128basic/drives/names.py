"""File names between PETSCII and the host. This is a stored format: see docs/disks.md."""

import re
import string

from c128basic.listing.petscii import SHIFT

# Safe in a name on Linux, macOS and Windows. PETSCII has arrows where ASCII has ^ and _.
_PLAIN = string.digits + " !#$&'()+-.;=@[]^_"
WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)"
_LETTERS = string.ascii_uppercase.encode()
_UNDERLINE, _LEFT_ARROW = b"\xa4", b"_"  # listings disagree on which of them _ means
_FOLDED = bytes.maketrans(
    bytes(letter | SHIFT for letter in _LETTERS) + _UNDERLINE, _LETTERS + _LEFT_ARROW
)


def to_host(name: bytes) -> str:
    """A name that is neither hidden nor a path: b"HI/SCORE" gives "hi%2Fscore"."""
    text = "".join(map(_host_character, name))
    if text.startswith((".", " ", "-")) or re.match(WINDOWS_DEVICE, text):
        return _escaped(name[0]) + text[1:]
    return text


def from_host(text: str) -> bytes:
    """Letters of either case are unshifted. What PETSCII lacks is ?, which matches itself."""
    return bytes(map(_code, re.findall(r"(?s)%[0-9A-Fa-f]{2}|.", text)))


def folded(name: bytes) -> bytes:
    """The form in which a folder compares names."""
    return name.translate(_FOLDED)


def _host_character(code: int) -> str:
    if code & ~SHIFT in _LETTERS:
        letter = chr(code & ~SHIFT)
        return letter if code & SHIFT else letter.lower()
    return chr(code) if chr(code) in _PLAIN else _escaped(code)


def _escaped(code: int) -> str:
    return f"%{code:02X}"


def _code(piece: str) -> int:
    if len(piece) > 1:
        return int(piece[1:], 16)
    return ord(piece.upper() if piece in string.ascii_letters + _PLAIN + "%" else "?")
