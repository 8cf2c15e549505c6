"""Any program file to a `Listing`. The content tells its kind, never the name."""

from pathlib import Path

from c128basic.errors import InputError
from c128basic.listing.case import Case
from c128basic.listing.decoding import check_size, decode_listing, is_text, read_limited
from c128basic.listing.prg import read_prg, unwrap
from c128basic.listing.program import link, split_lines, tail
from c128basic.listing.text_file import Place, TextFile

_MEMORY = 0x10000


class Listing:
    """A program that was read, and where its lines came from."""

    def __init__(self, name: str, address: int, image: bytes, text: TextFile | None = None) -> None:
        self.name = name
        self.address = address
        self.prg = address.to_bytes(2, "little") + image
        self.lines = split_lines(image)
        self.body = link(self.lines) + tail(image)  # relinked for $1C01
        self.text = text
        self.is_text = text is not None
        self.case = text.case if text else None
        self._sources = {source.line.number: source for source in text.kept[::-1]} if text else {}

    def locate(self, line_number: int, token_offset: int = 0) -> Place | None:
        """Where a text file has this byte of a line's tokens."""
        source = self._sources.get(line_number)
        return source.place(token_offset) if source else None


def read_listing(path: Path | str, case: str | None = None) -> Listing:
    return parse_listing(read_limited(Path(path)), str(path), case)


def parse_listing(data: bytes, name: str, case: str | None = None) -> Listing:
    """`case` overrides the detection of what capitals mean in a text file."""
    if case is not None and case not in tuple(Case):
        raise InputError(f"the case must be one of {', '.join(Case)}, not {case!r}")
    check_size(data, name)
    if not data:
        raise InputError(f"{name}: the file is empty")
    data = unwrap(data)
    if is_text(data):
        text = TextFile(decode_listing(data), name, Case(case) if case else None)
        address, image = text.address, text.image()
    else:
        text = None
        address, image = read_prg(data, name)
    if len(image) > _MEMORY:
        raise InputError(f"{name}: the program takes {len(image)} bytes, more than a C128 can hold")
    return Listing(name, address, image, text)
