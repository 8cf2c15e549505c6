"""The options for importing a score, which `play`, `convert` and `song add` share."""

import argparse
from typing import TYPE_CHECKING

from c128basic.cli.sound_options import whole_number
from c128basic.play.notation import INSTRUMENT_NAMES

if TYPE_CHECKING:
    from c128basic.music.arranging.choices import Choices


def add_score_options(parser: argparse.ArgumentParser, melody_only: bool = False) -> None:
    group = parser.add_argument_group("importing ABC, MIDI and MusicXML")
    group.add_argument("--tune", metavar="NUMBER-OR-TITLE", help="which tune of an ABC file")
    group.add_argument(
        "--bpm",
        type=whole_number(range(10, 1001)),
        metavar="N",
        help="the tempo, in quarter notes a minute",
    )
    group.add_argument(
        "--transpose",
        type=whole_number(range(-48, 49)),
        default=0,
        metavar="N",
        help="semitones up, or down if negative",
    )
    group.add_argument(
        "--tracks",
        type=_words,
        default=(),
        metavar="A,B,C",
        help="only these tracks, voices or parts, by number or name",
    )
    group.add_argument(
        "--no-repeats", action="store_true", help="play each passage once, with its last ending"
    )
    group.add_argument("--no-jumps", action="store_true", help="play on past D.C. and D.S.")
    if melody_only:
        parser.set_defaults(instruments=(), chords=False)
        return
    group.add_argument(
        "--instruments",
        type=_instruments,
        default=(),
        metavar="A,B,C",
        help=f"an envelope for each voice: 0 to 9, or {', '.join(INSTRUMENT_NAMES)}",
    )
    group.add_argument("--chords", action="store_true", help="play chord symbols on idle voices")


def score_choices(options: argparse.Namespace) -> "Choices":
    from c128basic.music.arranging.choices import Choices

    return Choices(*(getattr(options, name) for name in Choices._fields))


def given_score_option(options: argparse.Namespace) -> str | None:
    """The name of one that was given, to refuse it where there is no score."""
    return score_choices(options).first_option()


def _words(text: str) -> tuple[str, ...]:
    words = tuple(word.strip() for word in text.split(","))
    if not all(words):
        raise argparse.ArgumentTypeError(f"must be a list such as 1,3, not {text!r}")
    return words


def _instruments(text: str) -> tuple[int | None, ...]:
    """A voice whose place is left empty keeps its own sound."""
    numbers: dict[str, int | None] = {"": None}
    for number, name in enumerate(INSTRUMENT_NAMES):
        numbers[name] = numbers[str(number)] = number
    words = [word.strip() for word in text.lower().split(",")]
    if len(words) > 3 or not set(words) <= set(numbers):
        names = ", ".join(INSTRUMENT_NAMES)
        raise argparse.ArgumentTypeError(f"takes up to three of 0 to 9 or {names}; not {text!r}")
    return tuple(numbers[word] for word in words)
