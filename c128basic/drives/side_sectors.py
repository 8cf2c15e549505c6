"""The index of a relative file. We follow the data's own chain, but real drives need this."""

from collections.abc import Sequence
from typing import TypeVar

from c128basic.drives.geometry import Block
from c128basic.drives.status import DosError, Status
from c128basic.drives.surface import Surface
from c128basic.drives.volume import BLOCKS_PER_SIDE_SECTOR

T = TypeVar("T")

_GROUP = 6  # side sectors, which all name each other
_SUPER_MARK = b"\xfe"


def write_index(
    surface: Surface, index: list[Block], data: list[Block], record_length: int
) -> None:
    """Fill the blocks `index`, the first of which goes into the directory entry."""
    has_super = surface.geometry.model.super_side_sector
    sides = index[has_super:]
    groups = _batches(sides, _GROUP)
    if has_super:
        firsts = [group[0] for group in groups]
        surface.write(index[0], bytes(sides[0]) + _SUPER_MARK + _links(firsts))
    elif len(groups) > 1:
        raise DosError(Status.FILE_TOO_LARGE)
    pieces = (
        bytes((number % _GROUP, record_length))
        + _links(groups[number // _GROUP]).ljust(2 * _GROUP, b"\0")
        + _links(blocks)
        for number, blocks in enumerate(_batches(data, BLOCKS_PER_SIDE_SECTOR))
    )
    surface.write_linked(sides, pieces)


def _links(blocks: Sequence[Block]) -> bytes:
    return b"".join(map(bytes, blocks))


def _batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[at : at + size] for at in range(0, len(items), size)]
