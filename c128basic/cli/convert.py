"""`c128basic convert`: between text, PRG and disk images, and from MIDI or ABC to BASIC."""

import argparse
import os
from pathlib import Path

from c128basic.cli.convert_images import (
    DiskFile,
    add_to_image,
    directory,
    disk_name,
    file_on_disk,
    files_of,
    new_image,
)
from c128basic.cli.listing_options import add_case_option
from c128basic.cli.messages import printable, warn
from c128basic.drives.geometry import BY_SUFFIX
from c128basic.drives.launch import read_program, split_spec
from c128basic.drives.mounting import is_image
from c128basic.drives.volume import Kind
from c128basic.errors import BasicError, Error, InputError
from c128basic.files import atomic_write
from c128basic.listing.case import Case
from c128basic.listing.decoding import read_limited
from c128basic.listing.prg import NotAProgram, unwrap, wrap
from c128basic.listing.program import link, tail
from c128basic.listing.reader import Listing, parse_listing
from c128basic.listing.renumber import renumber
from c128basic.listing.writer import case_of_file, prg_to_text, renumbered_text

_STDOUT = "-"
_TEXT_SUFFIXES = (".bas", ".txt", ".lst", ".basic")
_DATA_KINDS = {".seq": Kind.SEQ, ".usr": Kind.USR}
_FORMATS = "text (.bas, .txt or -), .prg, .p00, .seq, .usr, .d64, .d71 or .d81"

_EPILOG = f"""\
OUT's suffix gives its format: {_FORMATS}.

examples:
  c128basic convert game.bas game.prg              tokenise
  c128basic convert game.prg game.bas              list, in petcat's convention
  c128basic convert games.d81                      show the directory
  c128basic convert games.d81:SNAKE snake.bas      take a program off a disk
  c128basic convert a.bas b.prg hi.seq new.d64     make a disk of several files
  c128basic convert snake.bas games.d81:SNAKE      add a file to a disk
  c128basic convert old.bas new.bas --renumber     renumber, keeping comments and layout
  c128basic convert minuet.mid minuet.bas          make PLAY statements of MIDI or ABC
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s IN [IN ...] [OUT] [options]"
    parser.epilog = _EPILOG
    parser.add_argument(
        "files", nargs="+", metavar="IN, OUT", help="without OUT, show the program or the directory"
    )
    parser.add_argument("--force", action="store_true", help="overwrite OUT")
    add_case_option(parser)
    parser.add_argument("--renumber", action="store_true", help="renumber, as RENUMBER does")
    parser.add_argument("--start", type=int, metavar="N", help="the first new number (default 10)")
    parser.add_argument("--step", type=int, metavar="N", help="the step between them (default 10)")
    parser.add_argument("--tune", metavar="NUMBER-OR-TITLE", help="which tune of an ABC file")
    parser.add_argument("--pal", action="store_true", help="time imported music for a PAL C128")


def run(options: argparse.Namespace) -> int:
    for name in ("start", "step"):
        value = getattr(options, name)
        if value is not None and not options.renumber:
            raise InputError(f"--{name} needs --renumber")
        if value is not None and value < (name == "step"):
            raise InputError(f"--{name} cannot be {value}")
    *sources, target = options.files
    if not sources:
        sources, target = [target], _STDOUT
        if _is_whole_disk(sources[0]) or Path(sources[0]).suffix.lower() in BY_SUFFIX:
            print(directory(Path(sources[0])))
            return 0
    path, member = split_spec(target)
    if member is not None or path.suffix.lower() in BY_SUFFIX:
        _write_image(sources, path, member, options)
    elif len(sources) > 1:
        raise InputError(f"{target}: several files can only go on a .d64, .d71 or .d81 image")
    elif target == _STDOUT:
        print(printable(_text(sources[0], options, None).replace("\r", "")), end="")
    else:
        _refuse_to_overwrite(path, options)
        _write(path, _contents(sources[0], path, options))
    return 0


def _refuse_to_overwrite(path: Path, options: argparse.Namespace) -> None:
    if os.path.lexists(path) and not options.force:
        raise InputError(f"{path}: the file exists; --force overwrites it")


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)


def _is_whole_disk(source: str) -> bool:
    return Path(source).is_dir() or is_image(Path(source))


def _contents(source: str, path: Path, options: argparse.Namespace) -> bytes:
    suffix = path.suffix.lower()
    if suffix in _TEXT_SUFFIXES:
        return _text(source, options, case_of_file(path)).encode()
    if suffix in _DATA_KINDS:
        return unwrap(read_program(source).data)
    if suffix == ".prg":
        return _prg(source, options)
    if suffix == ".p00":
        return wrap(_prg(source, options), disk_name(path.stem))
    raise InputError(f"{path}: the suffix must give the format: {_FORMATS}")


def _write_image(
    sources: list[str], path: Path, member: str | None, options: argparse.Namespace
) -> None:
    adding = member is not None and path.exists()
    if not adding:
        _refuse_to_overwrite(path, options)
    if member is None:
        files = [file for source in sources for file in _disk_files(source, options)]
    elif len(sources) > 1 or not member:
        raise InputError(f"{path}:{member}: IMAGE:NAME takes one file, and a name for it")
    else:
        files = [_disk_file(sources[0], member, options)]
    if adding:
        add_to_image(path, files[0], replace=options.force)
    else:
        _write(path, new_image(path, files))


def _disk_files(source: str, options: argparse.Namespace) -> list[DiskFile]:
    if _is_whole_disk(source):
        if options.renumber:
            raise InputError(f"{source}: name the program to renumber, as in {source}:NAME")
        return files_of(Path(source))
    path, member = split_spec(source)
    return [_disk_file(source, path.stem if member is None else None, options)]


def _disk_file(source: str, name: str | None, options: argparse.Namespace) -> DiskFile:
    """Without a `name`, a file from another disk keeps its own."""
    path, member = split_spec(source)
    if member is None:
        kind = _DATA_KINDS.get(path.suffix.lower(), Kind.PRG)
        data = _prg(source, options, any_file=True) if kind is Kind.PRG else read_limited(path)
        return DiskFile(disk_name(name or ""), kind, data)
    file = file_on_disk(source)
    data = _prg(source, options) if options.renumber else file.data
    return file._replace(name=disk_name(name) if name else file.name, data=data)


def _read(source: str, options: argparse.Namespace) -> tuple[bytes, str]:
    """The source's bytes, with music already made into a listing, and its name for messages."""
    from c128basic.music.importer import import_program, is_score

    path = Path(source)
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(4096)
        if is_score(path, start):
            text, remarks = import_program(path, options.tune, "pal" if options.pal else "ntsc")
            for remark in remarks:
                warn(f"{path}: {remark}")
            return text.encode(), source
    data, name, _ = read_program(source)
    return data, name


def _prg(source: str, options: argparse.Namespace, any_file: bool = False) -> bytes:
    """With `any_file`, or from a disk, machine code and pictures are copied as they are."""
    data, name = _read(source, options)
    try:
        listing = parse_listing(data, name, options.case)
    except NotAProgram:
        if options.renumber or not (any_file or split_spec(source)[1]):
            raise
        warn(f"{name}: not a BASIC program, so it is copied as it is")
        return unwrap(data)
    return _renumbered(listing, options).prg if options.renumber else listing.prg


def _text(source: str, options: argparse.Namespace, case: Case | None) -> str:
    data, name = _read(source, options)
    listing = parse_listing(data, name, options.case)
    if not options.renumber:
        return prg_to_text(listing.prg, case)
    renumbered = _renumbered(listing, options)
    if listing.text:
        line_end = "\r\n" if b"\r\n" in data else "\n"
        return renumbered_text(listing.text, renumbered.lines).replace("\n", line_end)
    return prg_to_text(renumbered.prg, case)


def _renumbered(listing: Listing, options: argparse.Namespace) -> Listing:
    start = 10 if options.start is None else options.start
    try:
        lines = renumber(listing.lines, start, options.step or 10)
    except BasicError as error:
        raise InputError(f"{listing.name}: cannot renumber: {_explain(error)}") from None
    image = link(lines, listing.address)
    code = tail(listing.body)
    room = len(listing.body) - len(code)
    if len(set(code)) > 1:  # more than padding, so it must stay at its address
        if len(image) > room:
            raise InputError(
                f"{listing.name}: cannot renumber: the machine code after the program would move"
            )
        image = image.ljust(room, b"\0")
    return Listing(listing.name, listing.address, image + code)


def _explain(error: BasicError) -> str:
    if error.error is Error.UNRESOLVED_REFERENCE:
        return f"line {error.line} refers to a line that does not exist"
    if error.error is Error.LINE_NUMBER_TOO_LARGE:
        return "the numbers would be too large; try a smaller --start or --step"
    return "a line refers to a number above 63999"
