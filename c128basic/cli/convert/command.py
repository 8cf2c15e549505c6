"""`c128basic convert`: between text, PRG, disk images and folders, and from MIDI or ABC."""

import argparse
import os
from pathlib import Path

from c128basic.cli.convert import disks, programs, scores
from c128basic.cli.listing_options import example_or_file
from c128basic.cli.messages import printable
from c128basic.drives.copying import DiskFile, blank_image
from c128basic.drives.geometry import BY_SUFFIX
from c128basic.drives.launch import read_program
from c128basic.drives.mounting import is_image, open_volume
from c128basic.drives.specs import split_spec
from c128basic.drives.volume import FileKind
from c128basic.errors import InputError
from c128basic.files import atomic_write, locked
from c128basic.listing.prg import unwrap, wrap
from c128basic.listing.writer import case_of_file
from c128basic.music.export import AUDIO_SUFFIXES
from c128basic.music.formats import is_score

_STDOUT = "-"
_TEXT_SUFFIXES = (".bas", ".txt", ".lst", ".basic")
_DATA_SUFFIXES = (".seq", ".usr")
_OTHER_SUFFIXES = (".prg", ".p00", *_DATA_SUFFIXES, *scores.OUTPUT_SUFFIXES, *BY_SUFFIX)
_FORMATS = f"text (.bas, .txt or -), {', '.join(_OTHER_SUFFIXES)} or FOLDER/"

_EPILOG = f"""\
OUT's suffix gives its format:
  {_FORMATS}

examples:
  c128basic convert game.bas game.prg              tokenise
  c128basic convert game.prg game.bas              list, in petcat's convention
  c128basic convert games.d81                      show the directory
  c128basic convert games.d81:SNAKE snake.bas      take a program off a disk
  c128basic convert games.d81 games/               take all its files off
  c128basic convert a.bas b.prg hi.seq new.d64     make a disk of several files
  c128basic convert snake.bas games.d81:SNAKE      add a file to a disk
  c128basic convert snake.bas s.d64 --autoboot     make a disk that starts by itself
  c128basic convert old.zip:tape.t64 old.d64       read from a .zip, .gz or .t64
{programs.EXAMPLES}{scores.EXAMPLES}"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s IN [IN ...] [OUT] [options]"
    parser.epilog = _EPILOG
    parser.add_argument(
        "files", nargs="+", metavar="IN, OUT", help="without OUT, show the program or the directory"
    )
    parser.add_argument("--force", action="store_true", help="overwrite OUT")
    disks.add_options(parser)
    programs.add_options(parser)
    scores.add_options(parser)


def run(options: argparse.Namespace) -> int:
    *sources, target = options.files if options.files[1:] else [*options.files, _STDOUT]
    sources = [example_or_file(source) for source in sources]
    programs.check_options(sources, options)
    scores.check_options(sources, options)
    path, member = split_spec(target)
    is_folder = member is None and (path.is_dir() or target.endswith(("/", os.sep)))
    if member is not None:
        _write_member(sources, path, member, options)
    elif not is_folder and path.suffix.lower() in BY_SUFFIX:
        _refuse_to_overwrite(path, options)
        _write(path, _new_image(path, _disk_files(sources, options), options), options)
    else:
        disks.refuse_options(options)
        if is_folder:
            files = _disk_files(sources, options, for_folder=True)
            path.mkdir(parents=True, exist_ok=True)
            disks.fill(open_volume(path), path, files, options)
        elif len(sources) > 1:
            raise InputError(f"{target}: several files can only go on a disk image or in a FOLDER/")
        elif target == _STDOUT:
            _show(sources[0], options)
        else:
            _refuse_to_overwrite(path, options)
            _write(path, _contents(sources[0], path, options), options)
            disks.report_files_not_taken(sources[0])
    return 0


def _show(source: str, options: argparse.Namespace) -> None:
    """A disk alone on the command line is shown as its directory."""
    is_alone = len(options.files) == 1 and not programs.is_rewritten(options)
    if is_alone and (disk := disks.disk_of(source)) and disk.pattern is None:
        print(disks.directory(disk))
    else:
        print(printable(programs.as_text(source, options).replace("\r", "")), end="")
        disks.report_files_not_taken(source)


def _refuse_to_overwrite(path: Path, options: argparse.Namespace) -> None:
    if options.force or not os.path.lexists(path):
        return
    if is_image(path):
        raise InputError(
            f"{path}: the disk exists; {path}:NAME adds a file, and --force erases the whole disk"
        )
    raise InputError(f"{path}: the file exists; --force overwrites it")


def _write(path: Path, data: bytes, options: argparse.Namespace) -> None:
    with locked(path):
        _refuse_to_overwrite(path, options)  # again, as another program may have made it by now
        with atomic_write(path) as file:
            file.write(data)


def _new_image(path: Path, files: list[DiskFile], options: argparse.Namespace) -> bytes:
    image = blank_image(path)
    disks.fill(image, path, files, options)
    return image.data


def _contents(source: str, path: Path, options: argparse.Namespace) -> bytes:
    suffix = path.suffix.lower()
    if suffix in scores.OUTPUT_SUFFIXES:
        return scores.contents(source, path, options)
    if suffix in _TEXT_SUFFIXES:
        return programs.as_text(source, options, case_of_file(path)).encode()
    if suffix in _DATA_SUFFIXES:
        return unwrap(read_program(source).data)
    if suffix == ".prg":
        return programs.as_prg(source, options)
    if suffix == ".p00":
        return wrap(programs.as_prg(source, options), disks.disk_name(path.stem))
    advice = "; `c128basic play -o` and `run --wav` write sound" * (suffix in AUDIO_SUFFIXES)
    raise InputError(f"{path}: the suffix must give the format: {_FORMATS}{advice}")


def _write_member(sources: list[str], path: Path, name: str, options: argparse.Namespace) -> None:
    files = _disk_files(sources, options, name)
    if len(files) != 1 or not name:
        raise InputError(f"{path}:{name}: IMAGE:NAME takes one file, and a name for it")
    with locked(path):
        if path.exists():
            disks.fill(open_volume(path), path, files, options)
        else:
            _write(path, _new_image(path, files, options), options)


def _disk_files(
    sources: list[str], options: argparse.Namespace, name: str = "", *, for_folder: bool = False
) -> list[DiskFile]:
    """Without a `name`, each keeps its own."""
    files = []
    for source in sources:
        if not (disk := disks.disk_of(source)):
            files.append(_single_file(source, name, options))
            continue
        found = disks.take_files(disk, options, for_folder=for_folder)
        if programs.is_rewritten(options):
            if not disk.pattern or len(found) > 1:
                raise InputError(
                    f"{source}: name the one program to change, as in {disk.path}:NAME"
                )
            found = [found[0]._replace(data=programs.as_prg(source, options))]
        files += [file._replace(name=disks.disk_name(name)) for file in found] if name else found
    return files


def _single_file(source: str, name: str, options: argparse.Namespace) -> DiskFile:
    if not is_score(source, may_be_data=True) and (file := disks.data_file(source, name)):
        return file
    data = programs.as_prg(source, options, any_file=True)
    return DiskFile(disks.disk_name(name or Path(disks.own_name(source)).stem), FileKind.PRG, data)
