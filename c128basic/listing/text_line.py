"""One line of a text listing: escapes and Unicode to PETSCII, and then to tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from c128basic.listing.case import UNSHIFTED, Letters
from c128basic.listing.escapes import ESCAPE, escape_keys, explain_unknown
from c128basic.listing.keywords import KEYWORDS
from c128basic.listing.petscii import PI, from_screen_code, from_unicode
from c128basic.listing.tokens import Part, Span, typed_spans

LONGEST_LINE = 0xFFFF

_SPECIAL = re.compile(ESCAPE + r"|[^ -_a-z]")
_CURLY_QUOTES = "“”„‟″«»"
_LOOK_ALIKES = dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("‘’‚′´" + _CURLY_QUOTES, "'") | {
    "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "<>", "ß": "ss",
}  # fmt: skip
_C64STUDIO = range(0xEE00, 0xF000)  # plus the screen code, in the upper- and lower-case set
_NO_KEY = 0xA0  # screen codes with both bits are reversed signs, which no key gives
_PRINTS = (KEYWORDS["PRINT"].token, KEYWORDS["PRINT#"].token)
_SPRITE, _SPC = KEYWORDS["SPRITE"].token, KEYWORDS["SPC("].token


class LineFault(Exception):
    """Something in a line that cannot be read; `column` counts from 0."""

    def __init__(self, column: int, cause: str) -> None:
        super().__init__(cause)
        self.column = column


class _Special(NamedTuple):
    """What stands for an escape, or for a character outside the ASCII that PETSCII shares."""

    keys: bytes
    as_code: bytes  # what the tokeniser sees of it
    only_in: tuple[Part, ...] = ()  # if not empty, it is a fault anywhere else


class TextLine:
    """The text that follows a line number."""

    def __init__(self, text: str, letters: Letters) -> None:
        self._text = text = _straighten_quotes(text)
        self._letters = letters
        self._specials: list[tuple[int, re.Match[str], _Special]] = []
        keys = bytearray()
        done = 0
        for found in _SPECIAL.finditer(text):
            keys += text[done : found.start()].encode()
            done = found.end()
            special = _special(found)
            if isinstance(special, _Special):
                self._specials.append((len(keys), found, special))
                keys += special.keys
            else:
                self._specials.append((len(keys), found, _Special(b"", b"")))
                keys += special
            if len(keys) > LONGEST_LINE:
                raise LineFault(found.start(), "the line is longer than a C128's memory")
        self._keys = bytes(keys) + text[done:].encode()

    def __len__(self) -> int:
        """The keys that it takes to type."""
        return len(self._keys)

    def tokens(self) -> bytes:
        return b"".join([stored for _, stored in self._pieces()])

    def column(self, offset: int) -> int:
        """Where in the text the byte at this offset of the tokens comes from."""
        for (part, start, _, _), stored in self._pieces():
            if offset < len(stored):
                return self._column_of_key(start if part is Part.KEYWORD else start + offset)
            offset -= len(stored)
        return len(self._text)

    def _column_of_key(self, key: int) -> int:
        following = [(at, found) for at, found, _ in self._specials if at > key]
        at, column = (following[0][0], following[0][1].start()) if following else (len(self), None)
        earlier = [found for at, found, _ in self._specials if at <= key]
        column = (len(self._text) if column is None else column) - (at - key)
        return column if not earlier or column >= earlier[-1].end() else earlier[-1].start()

    def _view(self, table: bytes, as_code: bool = False) -> bytes:
        """The keys with their letters translated, except those that escapes gave."""
        view = self._keys.translate(table)
        if not self._specials:
            return view
        patched = bytearray(view)
        for at, _, special in self._specials:
            patched[at : at + len(special.keys)] = special.as_code if as_code else special.keys
        return bytes(patched)

    def _pieces(self) -> Iterator[tuple[Span, bytes]]:
        quoted, unquoted, abbreviated = self._letters
        code = self._view(UNSHIFTED, as_code=True)
        spans = list(typed_spans(code, abbreviated and self._view(abbreviated, as_code=True)))
        if abbreviated and b"SP(" in code:
            spans = list(_with_spc(spans, code))
        self._check_places(spans)
        views = {Part.CODE: self._code_view(), Part.STRING: self._view(quoted)}
        text = self._view(unquoted)
        for span in spans:
            part, start, end, token = span
            yield span, token or views.get(part, text)[start:end]

    def _code_view(self) -> bytes:
        """Outside strings, REM and DATA, ASCII signs are not read as graphics."""
        view = bytearray(self._view(UNSHIFTED))
        for at, found, special in self._specials:
            if found[0] in "\t`|":
                view[at] = special.as_code[0]
        return bytes(view)

    def _check_places(self, spans: list[Span]) -> None:
        remaining = iter(spans)
        part, end = Part.CODE, 0
        for at, found, special in self._specials:
            if not special.only_in:
                continue
            while end <= at:
                part, _, end, _ = next(remaining)
            if part not in special.only_in:
                raise LineFault(found.start(), _explain_stranger(found[0]))


def _straighten_quotes(text: str) -> str:
    """Curly quotes delimit strings, except inside a string that has straight ones at both ends."""
    if text.isascii():
        return text
    pattern = f"[{_CURLY_QUOTES}]"
    if text.count('"') % 2:
        return re.sub(pattern, '"', text)
    return re.sub(f'("[^"]*")|{pattern}', lambda found: found[1] or '"', text)


def _special(found: re.Match[str]) -> _Special | bytes:
    """Bytes are ASCII, to be read as if the file had that."""
    piece = found[0]
    if len(piece) > 1:
        keys = escape_keys(piece)
        if keys is None:
            raise LineFault(found.start(), explain_unknown(piece))
        if 0 in keys:
            raise LineFault(found.start(), "a line cannot hold code 0; use CHR$(0)")
        # Hexadecimal is stored as it stands, so that any tokenised line has a spelling.
        verbatim = "$" in piece and keys[:1] not in b'":'
        return _Special(keys, b"." * len(keys) if verbatim else keys)
    point = ord(piece)
    if piece in "\t`|":
        return _Special(bytes([from_unicode(piece, False) or point]), piece.expandtabs(1).encode())
    if 0 < point < 0x20 or 0x80 <= point < 0xA0:
        return _Special(bytes([point]), b".", (Part.STRING, Part.REMARK, Part.ITEMS))
    code = from_unicode(piece, False)
    if point in _C64STUDIO and point & _NO_KEY != _NO_KEY:
        code = PI if point & 0xFF == 0x5E else from_screen_code(point & 0xFF)
    if code:
        return _Special(bytes([code]), bytes([code]))
    return _transliterate(piece) or _Special(b"?", b".", (Part.REMARK,))


def _transliterate(char: str) -> bytes:
    """A letter without its accent, or typographic punctuation as ASCII; else nothing."""
    from unicodedata import combining, normalize

    plain = _LOOK_ALIKES.get(char) or "".join(
        part for part in normalize("NFD" if char.isalnum() else "NFKD", char) if not combining(part)
    )
    return plain.encode() if re.fullmatch("[!#-_a-z]+", plain) else b""


def _explain_stranger(char: str) -> str:
    if char in "{}":
        return f"this {char} is not part of an escape, and a C128 has no braces"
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
