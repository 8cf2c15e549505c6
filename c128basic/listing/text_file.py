"""A text listing as a whole: its comments, headers and numbered lines."""

import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from c128basic.errors import InputError
from c128basic.listing.case import Case, detect_case, letters_for
from c128basic.listing.decoding import LARGEST_FILE
from c128basic.listing.escapes import ESCAPE
from c128basic.listing.program import (
    BASIC_START,
    END_LINK,
    HIGHEST_LINE_NUMBER,
    Line,
    line_number_value,
    link,
)
from c128basic.listing.text_line import LONGEST_LINE, LineFault, TextLine

DIRECTIVE = ";c128basic:"
"""Starts a comment that holds what numbered lines cannot say about a tokenised file."""

_NUMBER = re.compile(r"\s*([0-9](?: *[0-9])*)[ \t]*")
_COMMENT = r"(?i)\s*(?:$|[;#']|!-|//|rem\b|(?:start|stop) tok|\(bastext|ready\.\s*$)"
_ADDRESS = r";.*==([0-9A-Fa-f]{4})==$|#(?:RetroDevStudio|C64Studio)\.MetaData\.BASIC:([0-9]{1,5}),"
_EXTENSION = r"#\w+\.MetaData\.BASIC:\d+,(BASIC V7\.0 [\w ]{1,20}),"  # as C64Studio names one
_MOST_LINES = 20_000  # 64 KB hold 13,107
_TOO_LARGE = "the program is far larger than a C128's memory"


class Place(NamedTuple):
    row: int  # both from 1
    column: int
    text: str


class TextFault(InputError):
    """What makes a text listing unreadable."""

    def __init__(self, name: str, place: Place, cause: str) -> None:
        super().__init__(f"{name}:{place.row}:{place.column}: {cause}")
        self.name, self.place, self.cause = name, place, cause


class Source(NamedTuple):
    """A numbered line as the file has it."""

    row: int  # from 1
    text: str
    indent: int  # where the text after its number starts
    typed: TextLine
    line: Line

    def place(self, token_offset: int) -> Place:
        return Place(self.row, self.indent + self.typed.column(token_offset) + 1, self.text)


class TextFile:
    """Reads the text on being made, or raises a `TextFault`."""

    def __init__(self, text: str, name: str, case: Case | None = None) -> None:
        self.name = name
        self.rows = text.split("\n")
        self.address = BASIC_START
        self._stated_case: Case | None = None
        self._verbatim = False
        self._tail = bytearray()
        self._links: list[bytes] = []
        extension = re.match(_EXTENSION, text)
        self.extension = extension[1] if extension else None
        numbered = self._numbered_rows()
        texts = [number.string[number.end() :] for _, number in numbered]
        from_prg_studio = any(row.startswith("!-") for row in self.rows)
        self.case = case or self._stated_case or detect_case(texts, from_prg_studio)
        self._letters = letters_for(self.case, texts)
        self._keys_read = 0
        self.sources = [self._read_line(row, number) for row, number in numbered]
        self.kept = self.sources if self._verbatim else _as_if_typed(self.sources)

    def image(self) -> bytes:
        """The program as a tokenised file would hold it, without the address."""
        lines = [source.line for source in self.kept]
        body = link(lines, self.address)
        # Links that are wrong are put back only while the program is unchanged.
        if len(self._links) == len(lines) + 2 and self._links[0] == checksum(body):
            _, *links, end = self._links
            stored = (link([line])[2 : -len(END_LINK)] for line in lines)
            body = b"".join(map(bytes.__add__, links, stored)) + end
        return body + self._tail

    def _fault(self, row: int, column: int, cause: str) -> TextFault:
        return TextFault(self.name, Place(row, column + 1, self.rows[row - 1]), cause)

    def _numbered_rows(self) -> list[tuple[int, re.Match[str]]]:
        numbered = []
        for row, text in enumerate(self.rows, 1):
            if number := _NUMBER.match(text.rstrip(" \t\f")):
                numbered.append((row, number))
                if len(numbered) > _MOST_LINES or _is_endless(number.string[number.end() :]):
                    raise self._fault(row, 0, _TOO_LARGE)
            elif not text:
                continue
            elif text.startswith(DIRECTIVE):
                self._obey(row, text.removeprefix(DIRECTIVE).split())
            elif not re.match(_COMMENT, text):
                raise self._fault(row, len(text) - len(text.lstrip()), _explain_unnumbered(text))
            elif not numbered and (header := re.match(_ADDRESS, text.rstrip())):
                self.address = (int(header[1], 16) if header[1] else int(header[2])) & 0xFFFF
        return numbered

    def _obey(self, row: int, words: list[str]) -> None:
        try:
            match words:
                case ["case", case]:
                    self._stated_case = Case(case)
                case ["verbatim"]:
                    self._verbatim = True
                case ["bytes", *digits]:
                    self._tail += bytes.fromhex("".join(digits))
                case ["links", *digits]:
                    self._links += map(bytes.fromhex, digits)
                case _:
                    raise ValueError
        except ValueError:
            cause = "expected case lower|upper|mixed, verbatim, or bytes or links in hexadecimal"
            raise self._fault(row, len(DIRECTIVE), cause) from None

    def _read_line(self, row: int, number: re.Match[str]) -> Source:
        text, indent = number.string, number.end()
        value = line_number_value(number[1].encode())
        if value > (0xFFFF if self._verbatim else HIGHEST_LINE_NUMBER):
            raise self._fault(row, number.start(1), f"line numbers go up to {HIGHEST_LINE_NUMBER}")
        try:
            typed = TextLine(text[indent:], self._letters)
            line = Line(value, typed.tokens())
        except LineFault as fault:
            raise self._fault(row, indent + fault.column, str(fault)) from None
        self._keys_read += len(typed)
        if self._keys_read > LARGEST_FILE // 2:
            raise self._fault(row, 0, _TOO_LARGE)
        return Source(row, text, indent, typed, line)


def checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4)


def _is_endless(text: str) -> bool:
    return len(text) > LONGEST_LINE and len(re.sub(ESCAPE, "", text)) > LONGEST_LINE


def _as_if_typed(sources: Iterable[Source]) -> list[Source]:
    """In order; a later line replaces an earlier one of its number, and a bare number deletes."""
    latest = {source.line.number: source for source in sources}
    return [latest[number] for number in sorted(latest) if latest[number].line.tokens]


def _explain_unnumbered(text: str) -> str:
    if re.match(r"\s*\{(?::|[a-z]+:(?![0-9]))", text):
        return (
            "this is C64List source, with labels and directives in place of line numbers; "
            "let C64List make a PRG of it"
        )
    if re.match(r"(?i)\{\\rtf|\s*<(?:!doctype|html)", text):
        return "this is rich text or a web page; save the listing as plain text"
    return "not a BASIC line: it has no line number (a comment starts with ; or #)"
