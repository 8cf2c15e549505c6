"""`c128basic check`: faults that a C128 would only report on getting there."""

import argparse
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath

from c128basic.cli.convert.disks import Disk, disk_of
from c128basic.cli.listing_options import add_case_option, example_or_file, includes_for
from c128basic.cli.messages import describe, printable, warn
from c128basic.drives.archives.formats import Packing, packing_of_file
from c128basic.drives.copying import files_on, with_own_names
from c128basic.drives.launch import read_program
from c128basic.drives.names import to_host
from c128basic.drives.reporting import reported
from c128basic.drives.volume import DirectoryEntry, FileKind
from c128basic.errors import InputError
from c128basic.frontends.exit_codes import BAD_INPUT, DONE, FAILED
from c128basic.listing.decoding import is_text
from c128basic.listing.prg import NotAProgram, unwrap
from c128basic.listing.reader import Listing, compile_text, parse_listing
from c128basic.listing.text_file import TextFault, TextFile
from c128basic.music.formats import is_score
from c128basic.tools.check.findings import Code, Finding
from c128basic.tools.check.listing import about_line, check_listing, text_of
from c128basic.tools.rewrite import contest

_WIDEST_EXCERPT = 200
_CUT = "..."
_PROGRAM_SUFFIXES = (".bas", ".prg", ".p00", ".lbl")

_Member = tuple[str, Callable[[], bytes]]  # a program's name, and what reads it

_EPILOG = """\
examples:
  c128basic check game.bas
  c128basic check *.bas games.d81
  c128basic check entry.bas --ten-liner 80

An error is a fault that stops a C128 when it gets there; a warning is legal, but suspect.
The exit code is 1 if there are errors, and 2 if a file cannot be read.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a listing, a PRG, a disk image or IMAGE:NAME"
    )
    add_case_option(parser)
    parser.add_argument(
        "--ten-liner",
        type=int,
        choices=contest.WIDTHS,
        help="show each line's keystrokes, and fail unless there are ten lines or fewer, of at "
        "most so many",
    )


def run(options: argparse.Namespace) -> int:
    return max([_check(example_or_file(file), options) for file in options.files])


def finding_lines(listing: Listing) -> Iterator[str]:
    """What `check` prints for a listing: three rows for each finding."""
    text = text_of(listing)
    return _lines(check_listing(listing, text), text)


def _check(file: str, options: argparse.Namespace) -> int:
    try:
        disk = None if os.path.isdir(file) else disk_of(file)
        if disk and disk.pattern is None and (codes := list(_check_disk(file, disk, options))):
            return max(codes)
        data, name, _ = read_program(file)
        if is_score(file, may_be_data=True):
            raise InputError(f"{file}: this is music, not a program; `c128basic play` checks it")
        return _report(_parse(data, name, options), options)
    except InputError as error:
        return _refuse(error)


def _check_disk(file: str, disk: Disk, options: argparse.Namespace) -> Iterator[int]:
    """An exit code for each program on it, and for each disk in a ZIP archive."""
    is_zip = disk.path.is_file() and packing_of_file(disk.path) is Packing.ZIP
    for name, read in _zip_members(disk) if is_zip else _disk_programs(file, disk):
        try:
            yield _report(_parse(read(), name, options), options)
        except NotAProgram:  # machine code or data
            yield DONE
        except InputError as error:
            yield _refuse(error)
    for inner in disk.inner_disks:
        yield _check(f"{file}:{inner}", options)


def _zip_members(disk: Disk) -> Iterator[_Member]:
    def read(entry: DirectoryEntry) -> bytes:
        with reported(f"{disk.path}:{entry.place}"):
            return disk.volume.contents(entry)

    for entry in sorted(disk.volume.entries(), key=lambda entry: str(entry.place)):
        if PurePosixPath(str(entry.place).lower()).suffix in _PROGRAM_SUFFIXES:
            yield f"{disk.path}:{entry.place}", partial(read, entry)


def _disk_programs(file: str, disk: Disk) -> Iterator[_Member]:
    """A name that the disk holds twice gets a number, as it does from `convert`."""
    read_program(file)  # which says so if the disk has no BASIC program
    files = files_on(disk.volume, disk.path, None, _ignore)
    for each in with_own_names(files, disk.path, _ignore, in_any_case=False):
        if each.kind is FileKind.PRG and not is_text(each.data):
            yield f"{disk.path}:{to_host(each.name)}", partial(bytes, each.data)


def _ignore(_remark: str) -> None:
    pass


def _refuse(error: InputError) -> int:
    warn(describe(error))
    return BAD_INPUT


def _report(listing: Listing, options: argparse.Namespace) -> int:
    text = text_of(listing)
    findings = check_listing(listing, text)
    if options.ten_liner:
        findings += _ten_liner(text, options.ten_liner)
    for line in _lines(findings, text):
        print(line)
    if any(problem.is_error for problem in listing.problems):
        return BAD_INPUT
    return FAILED if any(finding.is_error for finding in findings) else DONE


def _ten_liner(text: TextFile, width: int) -> list[Finding]:
    """Print the table of lengths, and give what breaks the contest's rules."""
    lines = [source.line for source in text.kept]
    category = contest.category(lines)
    verdict = f"fits {category}" if category else "fits no category of the contest"
    print(printable(f"{text.name}: {verdict}".replace("\n", " ")))
    print(" line  keystrokes  spare")
    for line in lines:
        keys = contest.keystrokes(line)
        print(f"{line.number:5}  {keys:10}  {width - keys:5}")
    return [
        about_line(text.kept[index], Code.TEN_LINER, message, is_error=True)
        for index, message in contest.faults(lines, width)
    ]


def _parse(data: bytes, name: str, options: argparse.Namespace) -> Listing:
    """A row that cannot be read becomes a finding, and does not hide the others."""
    includes = includes_for(name, options)
    try:
        return parse_listing(data, name, options.case, includes)
    except TextFault:
        return compile_text(unwrap(data), name, options.case, includes)


def _lines(findings: Iterable[Finding], text: TextFile) -> Iterator[str]:
    for finding in findings:
        where = finding.range
        row = text.map.files[where.file][where.row].rstrip(" \t\f")
        severity = "error" if finding.is_error else "warning"
        head = f"{where.file}:{where.row + 1}:{where.start + 1}: {severity}: {finding.message}"
        start = max(0, min(where.start + 1 - _WIDEST_EXCERPT // 2, len(row) - _WIDEST_EXCERPT))
        end = start + _WIDEST_EXCERPT
        lead = _CUT if start else ""
        yield printable(head.replace("\n", " "))
        yield printable(lead + row[start:end] + (_CUT if end < len(row) else ""))
        yield " " * (len(lead) + where.start - start) + "^"
