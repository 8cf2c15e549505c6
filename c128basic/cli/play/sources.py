"""What `c128basic play` is asked to play: a string, a tune file, a score, or a listing's songs."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from c128basic.cli.messages import report, warn
from c128basic.cli.score_options import given_score_option, score_choices
from c128basic.errors import InputError
from c128basic.music.tunes.reader import read_tune_text
from c128basic.music.tunes.tune import Tune

if TYPE_CHECKING:
    from c128basic.music.songs.data_lines import Song

_STDIN = "-"
_FILE_NAME = re.compile(
    r"^[.~]*[/\\]|\.(txt|bas|prg|play|tune|wav|sid|midi?|mxl|(music)?xml|d\d\d)$", re.IGNORECASE
)
_PROGRAM_LINE = r'(?im)^ *\d+ *(?:REM\b|[A-Z?]+.*["=:]|TEMPO|DATA|FAST)'
_FOR_PROGRAMS = (
    "hear it with `c128basic run`, record it with --wav there, "
    "or choose its songs with --song TITLE or --all"
)


def read_source(options: argparse.Namespace) -> Tune:
    """Reports advice on the way. Raises `InputError` for the first fault."""
    source = options.source
    if source not in (None, _STDIN) and not _is_file_name(source):
        return _read_string(source, options)
    from c128basic.music.formats import TOO_LARGE
    from c128basic.music.importer import read_music_file, read_tune

    if source in (None, _STDIN):
        data, name = _standard_input(is_named=source is not None).read(TOO_LARGE), "<stdin>"
    else:
        data, name = read_music_file(Path(source)), source
    if options.output and source is not None:
        refuse_replacing(source, options.output)
    try:
        tune = read_tune(data, name, score_choices(options), options.video, options.tempo)
    except InputError:
        _refuse_program(data, name)
        raise
    report_on(tune, name)
    return tune


def report_on(tune: Tune, name: str) -> None:
    for warning in tune.warnings:
        report(warning)
    for remark in tune.remarks:
        warn(f"{name}: {remark}")


def read_song(options: argparse.Namespace) -> Tune:
    from c128basic.music.songs.data_lines import find_song

    _refuse_score_options(options)
    return _tune(find_song(_songs(options.source), options.song, options.source), options)


def all_songs(options: argparse.Namespace) -> tuple[dict[str, Tune], list[str]]:
    """The playable songs by a name that is safe for a file, and a message for each other one."""
    from c128basic.drives.names import WINDOWS_DEVICE

    _refuse_score_options(options)
    tunes: dict[str, Tune] = {}
    faults = []
    for song in _songs(options.source):
        if song.fault:
            faults.append(f"{options.source}: line {song.line}: {song.title}: {song.fault}")
            continue
        name = "-".join(re.findall("[a-z0-9]+", song.title.lower().replace("'", ""))) or "song"
        while name in tunes or re.match(WINDOWS_DEVICE, name):
            name += f"-{song.line}"
        tunes[name] = _tune(song, options)
    return tunes, faults


def _songs(file: str | None) -> list["Song"]:
    from c128basic.cli.run.launch import find_program
    from c128basic.music.songs.data_lines import LINE_NUMBERS, read_songs

    if file is None:
        raise InputError("--song and --all need a listing, such as name-the-song")
    listing, *_ = find_program(file, None)
    if songs := read_songs(listing.lines):
        return songs
    raise InputError(f"{file}: no songs in DATA lines {LINE_NUMBERS[0]} to {LINE_NUMBERS[-1]}")


def _tune(song: "Song", options: argparse.Namespace) -> Tune:
    return Tune([song.tune.encode("latin-1")], options.tempo or song.tempo, song.title)


def _standard_input(is_named: bool) -> BinaryIO:
    if not is_named and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError('play needs a string or a file, as in: c128basic play "O4 Q CDEFG"')
    if sys.stdin is None:
        raise InputError("<stdin>: standard input is closed, so there is nothing to play")
    return sys.stdin.buffer


def _is_file_name(source: str) -> bool:
    """BACH.TXT is a string that PLAY would take, but nobody means it so. Q.ABC they might."""
    if os.path.exists(source):
        return not os.path.isdir(source) or bool(_FILE_NAME.search(source))
    is_abc = source.endswith(".abc") and not re.search(r"(?i)[ WHQIS]\.abc$", source)
    return is_abc or bool(_FILE_NAME.search(source))


def _read_string(text: str, options: argparse.Namespace) -> Tune:
    _refuse_score_options(options)
    try:
        tune = read_tune_text(text, tempo=options.tempo)
    except InputError:
        _refuse_example(text)
        if os.path.isdir(text):
            raise InputError(f"{text}: this is a folder") from None
        if os.path.isdir(os.path.dirname(text)) or text.lower().endswith(".abc"):
            raise InputError(f"{text}: no such file") from None
        raise
    if tune.warnings:
        _refuse_example(text)
    for warning in tune.warnings:
        warn(warning)
    return tune


def _refuse_score_options(options: argparse.Namespace) -> None:
    if option := given_score_option(options):
        raise InputError(f"{option} is for importing MIDI, ABC or MusicXML")


def _refuse_example(text: str) -> None:
    """MUSIC is a string that PLAY would take, with a warning."""
    from c128basic.library import examples

    if text in (example.name for example in examples()):
        raise InputError(f"{text} is a program: {_FOR_PROGRAMS}")


def _refuse_program(data: bytes, name: str) -> None:
    """For a file that was refused, say so if it seems to be a listing."""
    from c128basic.listing.decoding import decode_text, is_text
    from c128basic.music.formats import ENOUGH_TO_TELL, looks_like_tune, score_format

    start = data[:ENOUGH_TO_TELL]
    if not is_text(start) or score_format(start, name) or looks_like_tune(start, name):
        return
    if re.search(_PROGRAM_LINE, decode_text(start)):
        raise InputError(f"{name}: this is a BASIC program: {_FOR_PROGRAMS}")


def refuse_replacing(source: str, output: Path) -> None:
    try:
        is_same = os.path.samefile(source, output)
    except OSError:
        return
    if is_same:
        raise InputError(f"{output}: the output would replace the input")
