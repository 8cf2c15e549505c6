"""The side of `convert` that deals with music: tune files, ABC, MIDI and MusicXML."""

import argparse
from pathlib import Path

from c128basic.cli.messages import warn
from c128basic.cli.score_options import add_score_options, given_score_option, score_choices
from c128basic.drives.specs import split_spec
from c128basic.errors import InputError
from c128basic.music.formats import is_score

OUTPUT_SUFFIXES = (".sid", ".mid", ".midi", ".abc", ".musicxml", ".mxl")  # what `contents` writes
EXAMPLES = """\
  c128basic convert minuet.mid minuet.bas          a program that plays MIDI, ABC or MusicXML
  c128basic convert tune.txt tune.prg              a program that plays a tune file
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pal", action="store_true", help="time imported music for a PAL C128")
    add_score_options(parser)


def check_options(sources: list[str], options: argparse.Namespace) -> None:
    option = "--pal" if options.pal else given_score_option(options)
    are_there = all(split_spec(source)[0].exists() for source in sources)
    if option and are_there and not any(map(is_score, sources)):
        raise InputError(f"{option} is for importing MIDI, ABC or MusicXML")


def as_listing(source: str, options: argparse.Namespace) -> bytes:
    """Music as the text of a program that plays it, in capitals."""
    from c128basic.music.importer import import_program, read_music_file

    data = read_music_file(Path(source))
    text, messages = import_program(data, source, score_choices(options), _video(options))
    for message in messages:
        warn(message)
    return text.encode()


def contents(source: str, target: Path, options: argparse.Namespace) -> bytes:
    """The bytes of `target`, whose suffix is one of OUTPUT_SUFFIXES."""
    from c128basic.cli.play.sources import refuse_replacing, report_on
    from c128basic.music.importer import read_music_file, read_tune
    from c128basic.music.style import Style
    from c128basic.music.tunes.export import tune_bytes
    from c128basic.music.tunes.limits import checked_seconds

    data = read_music_file(Path(source))
    if not is_score(source):
        raise InputError(
            f"{source}: not a tune file or a score; "
            f"`c128basic run {source} --wav {target}` records what a program plays"
        )
    refuse_replacing(source, target)
    tune = read_tune(data, source, score_choices(options), _video(options))
    report_on(tune, source)
    title = tune.title or Path(source).stem
    style = Style(_video(options), title=title, author=tune.author)
    checked_seconds(tune, target, style)
    return tune_bytes(tune, target, style)


def _video(options: argparse.Namespace) -> str:
    return "pal" if options.pal else "ntsc"
