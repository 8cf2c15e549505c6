"""Tokenised files: telling a BASIC program from a cut-off one, and from anything else."""

from itertools import pairwise

from c128basic.errors import InputError
from c128basic.listing.program import END_LINK, HIGHEST_LINE_NUMBER, Line, split_lines

_P00_MAGIC = b"C64File\0"
_P00_HEADER = 26
# Where BASIC starts on the C128 (with and without a bitmap), C64, Plus/4, VIC-20 and PET.
_BASIC_STARTS = (0x1C01, 0x4001, 0x0801, 0x1001, 0x1201, 0x0401)
_OTHER_FILES = (
    (b"\x1f\x8b", "a gzip archive; unpack it first"),
    (b"PK\x03\x04", "a ZIP archive; unpack it first"),
    (b"C64S tape", "a T64 tape image"),
    (b"C64 tape image", "a T64 tape image"),
    (b"C64-TAPE-RAW", "a TAP tape recording"),
    (b"GCR-15", "a G64 disk recording"),
    (b"MThd", "a MIDI file; once it is unpacked, `c128basic convert` makes a program of it"),
    (b"PSID", "a SID tune"),
    (b"RSID", "a SID tune"),
)


class NotAProgram(InputError):
    """A binary file that was never BASIC, as opposed to a program that is damaged."""


def wrap(prg: bytes, name: bytes) -> bytes:
    """A PC64 container (P00), which keeps the file's name on the disk."""
    return (_P00_MAGIC + name).ljust(_P00_HEADER, b"\0") + prg


def unwrap(data: bytes) -> bytes:
    """The file inside a PC64 container (P00); any other file as it is."""
    return data[_P00_HEADER:] if data.startswith(_P00_MAGIC) else data


def read_prg(data: bytes, name: str) -> tuple[int, bytes]:
    """The load address and the rest of a file, if that is a whole BASIC program."""
    for magic, kind in _OTHER_FILES:
        if data.startswith(magic):
            raise NotAProgram(f"{name}: not a BASIC program, but {kind}")
    if len(data) < 3:
        raise InputError(f"{name}: truncated: the file ends before its first line")
    address, image = int.from_bytes(data[:2], "little"), data[2:]
    lines = split_lines(image)
    rest = image[sum(line.size for line in lines) :]
    if not _is_basic(address, image, lines, rest):
        raise NotAProgram(
            f"{name}: not a BASIC program: it is not text, and has no BASIC lines "
            f"(machine code or data for ${address:04X}?)"
        )
    # Some tools save only one of the two zeros at the end.
    if rest[:2] not in (END_LINK, END_LINK[:1]):
        place = f"after line {lines[-1].number}" if lines else "in its first line"
        raise InputError(f"{name}: truncated: the program breaks off {place}, at byte {len(data)}")
    return address, image


def stored_links(image: bytes, lines: list[Line]) -> list[bytes]:
    """The link before each line, and the one that ends the program."""
    links = []
    at = 0
    for line in lines:
        links.append(image[at : at + 2])
        at += line.size
    return [*links, image[at : at + 2]]


def _is_basic(address: int, image: bytes, lines: list[Line], rest: bytes) -> bool:
    """Either the links lead from line to line, or the address and line numbers are a program's."""
    usual = address in _BASIC_STARTS
    if not lines:
        return usual
    links = [int.from_bytes(link, "little") for link in stored_links(image, lines)[:-1]]
    if links[0] == address + lines[0].size:
        return True
    steps = [after - before for before, after in pairwise(links)]
    if steps and steps == [line.size for line in lines[1:]]:
        return True
    numbers = [line.number for line in lines]
    in_order = numbers == sorted(numbers) and numbers[-1] <= HIGHEST_LINE_NUMBER
    return in_order and (usual or (address & 0xFF == 1 and rest == END_LINK))
