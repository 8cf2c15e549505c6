"""One line of a text listing: escapes and Unicode to PETSCII, and then to tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from c128basic.listing.case import UNSHIFTED, Letters
from c128basic.listing.escapes import ESCAPE, escape_keys, explain_unknown
from c128basic.listing.keywords import KEYWORDS
from c128basic.listing.petscii import PI, from_screen_code, from_unicode
from c128basic.listing.tokens import Part, Span, typed_spans

LONGEST_LINE = 0xFFFF

_SPECIAL = re.compile(ESCAPE + r"|[^ -_a-z]")
_BY_NUMBER = r"\{(?:[0-9 *:]*|.*(?:\$|0[xX]).*)\}"
_CURLY_QUOTES = "“”„‟″«»"
_LOOK_ALIKES = dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("‘’‚′´" + _CURLY_QUOTES, "'") | {
    "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "<>", "ß": "ss",
}  # fmt: skip
_C64STUDIO = range(0xEE00, 0xF000)  # plus the screen code, in the upper- and lower-case set
_NO_KEY = 0xA0  # screen codes with both bits are reversed signs, which no key gives
_TEXT = (Part.STRING, Part.REMARK, Part.ITEMS)
_QUOTED, _UNQUOTED, _AS_CODE = map(attrgetter, ("quoted", "unquoted", "as_code"))
_PRINTS = (KEYWORDS["PRINT"].token, KEYWORDS["PRINT#"].token)
_SPRITE, _SPC = KEYWORDS["SPRITE"].token, KEYWORDS["SPC("].token


class LineFault(Exception):
    """Something in a line that cannot be read; `column` counts from 0."""

    def __init__(self, column: int, cause: str) -> None:
        super().__init__(cause)
        self.column = column


class _Keys(NamedTuple):
    """What an escape or an unusual character stands for. All three have the same length."""

    quoted: bytes
    unquoted: bytes
    as_code: bytes  # what the tokeniser sees
    only_in: tuple[Part, ...] = ()  # if not empty, it is a fault anywhere else


class _Special(NamedTuple):
    found: re.Match[str]
    start: int  # among the keys
    end: int
    keys: _Keys | None  # None for plain ASCII, whose case counts like that of the rest


class TextLine:
    """The text that follows a line number."""

    def __init__(self, text: str, letters: Letters) -> None:
        text = _straighten_quotes(text)
        self._letters = letters
        self._specials: list[_Special] = []
        typed = bytearray()
        done = 0
        for found in _SPECIAL.finditer(text):
            typed += text[done : found.start()].encode()
            start, done = len(typed), found.end()
            plain = _transliterate(found[0])
            keys = None if plain else _keys_of(found)
            typed += keys.quoted if keys else plain
            self._specials.append(_Special(found, start, len(typed), keys))
            if len(typed) > LONGEST_LINE:
                raise LineFault(found.start(), "the line is longer than a C128's memory")
        self._typed = bytes(typed) + text[done:].encode()

    def __len__(self) -> int:
        """The keys that it takes to type."""
        return len(self._typed)

    def tokens(self) -> bytes:
        return b"".join([stored for _, stored in self._pieces()])

    def column(self, offset: int) -> int:
        """Where in the text the byte at this offset of the tokens comes from."""
        starts, keys = self._origins
        at = bisect_right(starts, offset) - 1
        key = min(keys[at] + offset - starts[at], len(self))
        before = bisect_right(self._specials, key, key=attrgetter("start"))
        if not before:
            return key
        found, _, end, _ = self._specials[before - 1]
        return found.start() if key < end else found.end() + key - end

    @cached_property
    def _origins(self) -> tuple[list[int], list[int]]:
        """For each piece and for the end: its offset in the tokens, and its first key."""
        pieces = list(self._pieces())
        starts = accumulate((len(stored) for _, stored in pieces), initial=0)
        return list(starts), [*(span[1] for span, _ in pieces), len(self)]

    def _view(self, table: bytes, pick: Callable[[_Keys], bytes]) -> bytes:
        """The keys with their letters translated, except those that escapes gave."""
        view = bytearray(self._typed.translate(table))
        for _, start, end, keys in self._specials:
            if keys:
                view[start:end] = pick(keys)
        return bytes(view)

    def _pieces(self) -> Iterator[tuple[Span, bytes]]:
        letters = self._letters
        code = self._view(UNSHIFTED, _AS_CODE)
        abbreviated = letters.abbreviated and self._view(letters.abbreviated, _AS_CODE)
        spans = list(typed_spans(code, abbreviated))
        if abbreviated and b"SP(" in code:
            spans = list(_with_spc(spans, code))
        self._check_places(spans)
        text = self._view(letters.unquoted, _UNQUOTED)
        views = {
            Part.CODE: self._view(UNSHIFTED, _UNQUOTED),
            Part.STRING: self._view(letters.quoted, _QUOTED),
        }
        for span in spans:
            part, start, end, token = span
            yield span, token or views.get(part, text)[start:end]

    def _check_places(self, spans: list[Span]) -> None:
        remaining = iter(spans)
        part, end = Part.CODE, 0
        for found, start, _, keys in self._specials:
            if keys and keys.only_in:
                while end <= start:
                    part, _, end, _ = next(remaining)
                if part not in keys.only_in:
                    raise LineFault(found.start(), _explain_stranger(found[0]))


def _straighten_quotes(text: str) -> str:
    """Curly quotes delimit strings, except inside a string that has straight ones at both ends."""
    if text.isascii():
        return text
    pattern = f"[{_CURLY_QUOTES}]"
    if text.count('"') % 2:
        return re.sub(pattern, '"', text)
    return re.sub(f'("[^"]*")|{pattern}', lambda found: found[1] or '"', text)


def _keys_of(found: re.Match[str]) -> _Keys:
    piece = found[0]
    if len(piece) > 1:
        return _escaped(found)
    if piece == "\t":
        return _Keys(b"\t", b" ", b" ")
    point = ord(piece)
    code = point if point < 0xA0 and not piece.isprintable() else from_unicode(piece, False)
    if point in _C64STUDIO and point & _NO_KEY != _NO_KEY:
        code = from_screen_code(point & 0xFF)
    if not code:
        return _Keys(b"?", b"?", b".", (Part.REMARK,))
    key = bytes([code])
    # The ROM drops graphics from code. A control code or a | there is more likely a mistake.
    return _Keys(key, key, b".", _TEXT) if point < 0xA0 and code != PI else _Keys(key, key, key)


def _escaped(found: re.Match[str]) -> _Keys:
    keys = escape_keys(found[0])
    if keys is None:
        raise LineFault(found.start(), explain_unknown(found[0]))
    if 0 in keys:
        raise LineFault(found.start(), "a line cannot hold code 0; use CHR$(0)")
    # A number is a stored byte and not a key: outside quotes, {141} is the token GOSUB.
    verbatim = re.fullmatch(_BY_NUMBER, found[0]) and keys[:1] not in b'":'
    return _Keys(keys, keys, b"." * len(keys) if verbatim else keys)


def _transliterate(piece: str) -> bytes:
    """A letter without its accent, or typographic punctuation as ASCII; else nothing."""
    if len(piece) > 1 or piece.isascii() or from_unicode(piece, False):
        return b""
    from unicodedata import combining, normalize

    parts = normalize("NFD" if piece.isalnum() else "NFKD", piece)
    plain = _LOOK_ALIKES.get(piece) or "".join(part for part in parts if not combining(part))
    return plain.encode() if re.fullmatch("[!#-_a-z]+", plain) else b""


def _explain_stranger(char: str) -> str:
    if char in "{}":
        return f"this {char} is not part of an escape, and a C128 has no braces"
    if char in "`|":
        return f"{char} is a graphics character, which means nothing outside quotes"
    if char.isprintable():
        return f"a C128 has no character {char} (U+{ord(char):04X})"
    return f"stray character U+{ord(char):04X}"


def _with_spc(spans: list[Span], code: bytes) -> Iterator[Span]:
    """In PRINT, read `sP(` as SPC(, as CBM prg Studio does. The ROM's SPRITE can never be meant."""
    printing = False
    done = 0
    for part, start, end, token in spans:
        if printing and token == _SPRITE and code[start : end + 1] == b"SP(":
            token, end = _SPC, end + 1
        elif part is Part.CODE and b":" in code[start:end]:
            printing = False
        printing = printing or token in _PRINTS
        yield part, max(start, done), end, token
        done = end
