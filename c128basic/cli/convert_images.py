"""The side of `convert` that deals with disk images."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from c128basic.cli.messages import warn
from c128basic.drives.directory import listing_lines
from c128basic.drives.geometry import BY_SUFFIX
from c128basic.drives.image import Image
from c128basic.drives.launch import read_program
from c128basic.drives.mounting import open_volume, reported
from c128basic.drives.names import from_host, to_host
from c128basic.drives.volume import NAME_LENGTH, Entry, Kind, Volume
from c128basic.errors import InputError
from c128basic.listing.petscii import to_unicode

_COPIED = (Kind.PRG, Kind.SEQ, Kind.USR, Kind.REL)
_DOS_SIGNS = bytes.maketrans(b'*?,:="', b"------")  # no program could open such a name


class DiskFile(NamedTuple):
    name: bytes
    kind: Kind
    data: bytes
    record_length: int = 0


def directory(path: Path) -> str:
    """As DIRECTORY shows it."""
    with reported(path):
        lines = listing_lines(open_volume(path))
    return "\n".join(
        f"{number} {''.join(to_unicode(code, False) for code in text)}".rstrip()
        for number, text in lines
    )


def disk_name(text: str) -> bytes:
    name = from_host(text).translate(_DOS_SIGNS)[:NAME_LENGTH]
    if name != from_host(text):
        warn(f"{text}: on the disk, its name is {to_host(name)}")
    return name


def files_of(path: Path) -> list[DiskFile]:
    """The files of an image or a folder, without entries that only decorate the directory."""
    volume = open_volume(path)
    files = []
    for entry in volume.entries():
        if entry.kind in _COPIED and entry.closed and entry.blocks:
            files.append(_copy(volume, path, entry))
        elif entry.blocks or not entry.closed:
            warn(f"{_title(path, entry.name)}: left out, as it is no closed file")
    return files


def file_on_disk(spec: str) -> DiskFile:
    """The file that IMAGE:NAME names."""
    _, title, path = read_program(spec)
    volume = open_volume(path)
    entries = (entry for entry in volume.entries() if _title(path, entry.name) == title)
    return _copy(volume, path, next(entry for entry in entries if entry.closed))


def new_image(path: Path, files: Sequence[DiskFile]) -> bytes:
    if path.suffix.lower() not in BY_SUFFIX:
        raise InputError(f"{path}: a new image must be a .d64, .d71 or .d81")
    image = Image.blank(BY_SUFFIX[path.suffix.lower()], from_host(path.stem)[:NAME_LENGTH])
    names = set()
    for file in files:
        if file.name in names:
            raise InputError(f"{path}: two files would be named {to_host(file.name)}")
        names.add(file.name)
        _store(image, path, file)
    return image.data


def add_to_image(path: Path, file: DiskFile, replace: bool) -> None:
    volume = open_volume(path)
    old = next((entry for entry in volume.entries() if entry.name == file.name), None)
    if old and not replace:
        raise InputError(f"{_title(path, file.name)}: the file exists; --force overwrites it")
    _store(volume, path, file, old)


def _title(path: Path, name: bytes) -> str:
    return f"{path}:{to_host(name)}"


def _copy(volume: Volume, path: Path, entry: Entry) -> DiskFile:
    with reported(_title(path, entry.name)):
        data = volume.read_program(entry) if entry.kind is Kind.PRG else volume.read(entry)
        length = volume.record_length(entry) if entry.kind is Kind.REL else 0
    return DiskFile(entry.name, entry.kind, data, length)


def _store(volume: Volume, path: Path, file: DiskFile, old: Entry | None = None) -> None:
    with reported(path, f"cannot store {to_host(file.name)}"):
        volume.write(
            file.name, file.kind, file.data, replacing=old, record_length=file.record_length
        )
