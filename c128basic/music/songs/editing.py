"""Changes some lines of a listing, text or tokenised, and leaves the rest of the file as it is."""

import codecs
import re
from collections.abc import Sequence

from c128basic.errors import InputError
from c128basic.listing.case import Case, letters_for
from c128basic.listing.decoding import PADDING, encoding_of
from c128basic.listing.prg import unwrap
from c128basic.listing.program import END_LINK, PROGRAM_ROOM, Line, link, tail
from c128basic.listing.reader import Listing, parse_listing
from c128basic.listing.text_file import TextFile
from c128basic.music.songs.data_lines import (
    MOST_SONGS,
    Song,
    StoredSong,
    is_songbook,
    read_entries,
    read_songs,
)
from c128basic.music.songs.joining import placed, taken_numbers

_BYTE_ORDER_MARK = "\ufeff"
_ROW_END = "\r\r?\n|\r|\n"


def parse_songs(data: bytes, name: str) -> Listing:
    """As `parse_listing`, but an empty file is an empty songbook."""
    return parse_listing(data or b"\n", name)


def add_song(data: bytes, name: str, song: Song) -> tuple[bytes, list[Song]]:
    """The file with a faultless song after its last one, and all the songs that it then has."""
    old = parse_songs(data, name).lines
    lines = sorted(old + placed([StoredSong.of(song).lines], taken_numbers(old), keep=range(0)))
    check_room(old, lines, name)
    return rewritten(data, name, lines), read_songs(lines)


def check_room(old: Sequence[Line], new: Sequence[Line], name: str) -> None:
    """Refuse a change that takes a listing past what the game or the machine can hold."""
    before, after = (
        sum(entry.left_out is None for entry in read_entries(lines)) for lines in (old, new)
    )
    if after > max(before, MOST_SONGS):
        raise InputError(f"{name}: no room: that makes {after} songs, and {MOST_SONGS} is the most")
    if len(link(new)) > len(link(old)):
        check_memory(new, name)


def check_memory(lines: Sequence[Line], name: str) -> None:
    if (excess := len(link(lines)) - PROGRAM_ROOM) > 0:
        raise InputError(f"{name}: no room: a C128's memory is {excess} bytes short")


def rewritten(data: bytes, name: str, lines: Sequence[Line]) -> bytes:
    """The file with these lines in place of its own."""
    listing = parse_songs(data, name)
    if not listing.is_numbered and is_songbook(listing.lines):
        raise InputError(f"{name}: these rows have no line numbers; `c128basic convert` adds them")
    if listing.is_source:
        raise InputError(
            f"{name}: this is source with labels or directives; keep the songs in a songbook, "
            "and #include that"
        )
    if tail(listing.body).strip(PADDING.encode()):
        raise InputError(f"{name}: machine code follows the program, and a song would move it")
    if listing.is_text:
        return _rewritten_text(data, listing, lines)
    wrapper = data[: len(data) - len(unwrap(data))]
    end = listing.prg[2 + sum(line.size for line in listing.lines) :]
    return wrapper + listing.prg[:2] + link(lines, listing.address).removesuffix(END_LINK) + end


def _rewritten_text(data: bytes, listing: Listing, lines: Sequence[Line]) -> bytes:
    """New rows follow the file's encoding, letter case and line ends."""
    encoding = encoding_of(data)
    if encoding in ("utf_16", "utf_32"):  # these codecs would write in the host's byte order
        encoding += "_le" if data.startswith(codecs.BOM_UTF16_LE) else "_be"
    try:
        old = data.decode(encoding).replace("\0", "")
        if listing.text:
            new = _with_lines(old, listing.text, lines).encode(encoding)
            if parse_songs(new, listing.name).lines == list(lines):
                return new
    except (UnicodeError, InputError):
        pass
    raise InputError(
        f"{listing.name}: the songs would not read back; `c128basic convert` makes a clean copy"
    )


def _with_lines(old: str, text: TextFile, lines: Sequence[Line]) -> str:
    from c128basic.listing.writer import spell

    mark = _BYTE_ORDER_MARK if old.startswith(_BYTE_ORDER_MARK) else ""
    body = old.removeprefix(mark).rstrip(PADDING)
    ends = re.findall(_ROW_END, body)
    row_end = ends[0] if ends else "\n"
    is_open = bool(body) and not body.endswith(("\r", "\n"))
    rows = re.findall(f"[^\r\n]*(?:{_ROW_END})", body + row_end * is_open)

    row_of = {source.line: source.row for source in text.kept}
    stale = {line.number for line in row_of.keys() - set(lines)}
    replaced = {line.number: row for line, row in row_of.items() if line.number in stale}
    dropped = {source.row for source in text.sources if source.line.number in stale}
    case = text.case if text.kept else Case.UPPER
    letters = letters_for(case, [])
    # A new line follows the row of the line before it, or takes the place of its old self.
    added: dict[int, str] = {}
    row = text.kept[0].row - 1 if text.kept else len(rows)
    for line in lines:
        row = row_of.get(line) or replaced.get(line.number, row)
        if line not in row_of:
            spelt = "".join(spell(line.tokens, case, letters))
            added[row] = f"{added.get(row, '')}{line.number} {spelt}{row_end}"
    new = "".join(
        ("" if number in dropped else row_text) + added.get(number, "")
        for number, row_text in enumerate(["", *rows])
    )
    return mark + (new.removesuffix(row_end) if is_open else new) + old[len(mark + body) :]
