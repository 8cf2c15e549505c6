"""The files that a run leaves: its sound, its last picture and its video."""

import argparse
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from c128basic.chips.sid.chip import Write
from c128basic.cli.sound_options import open_recorder, sound_style
from c128basic.errors import InputError
from c128basic.files import atomic_write
from c128basic.frontends.session import Session, Start
from c128basic.play.variables import TEMPO

if TYPE_CHECKING:
    from c128basic.music.recorder import Recorder

_MINUTES_TO_END = 60
_MOST_HELD_WRITES = 500_000


@contextmanager
def result_files(session: Session, options: argparse.Namespace) -> Iterator[None]:
    """They are opened first, so that a bad name is refused before a long run and not after it."""
    _refuse_overwriting(session.start, options)
    with ExitStack() as files:
        standard = session.machine.video
        # The video is finished last, as it takes longest and depends on another program.
        if options.video:
            from c128basic.frontends.video.recording import record_video

            style = sound_style(options, standard)._replace(loop=False)
            files.enter_context(record_video(session, options.video, options.scale or 1, style))
        if options.wav:
            from c128basic.music.export import SHEET_SUFFIXES

            # Note values depend on TEMPO, so no change of it may pass unseen.
            session.records_each_frame = options.wav.suffix.lower() in SHEET_SUFFIXES
            name = Path(session.start.name).stem
            recording = open_recorder(
                options.wav, options, standard, name, lambda: session.machine.memory(TEMPO, 1)[0]
            )
            recorder = files.enter_context(recording)
            if session.is_timed and options.wav.suffix.lower() == ".wav" and not options.loop:
                recorder = files.enter_context(_refusing_overlong_wav(recorder, session, options))
            session.recorders.append(recorder)
        picture = options.screenshot and files.enter_context(atomic_write(options.screenshot))
        yield
        if picture:
            from c128basic.frontends.screenshot import screenshot

            picture.write(screenshot(session.machine, scale=options.scale or 1))


def has_result(options: argparse.Namespace) -> bool:
    """Whether the run is for something that comes only at its end."""
    return bool(options.wav or options.screenshot or options.video or options.profile)


@contextmanager
def _refusing_overlong_wav(
    recorder: "Recorder", session: Session, options: argparse.Namespace
) -> Iterator["Recorder"]:
    """A huge --seconds may only mean "to the end", so the program gets some time to end.

    Its sound is not synthesized meanwhile, so that a refusal comes soon.
    """
    from c128basic.music.audio.files import longest_wav_seconds
    from c128basic.music.recorder import KeptWrites, Recorder

    longest = int(longest_wav_seconds(sound_style(options, session.machine.video)))
    if options.seconds <= longest:
        yield recorder
        return
    kept = KeptWrites(options.wav)

    def hold(writes: Iterable[Write], until_cycle: int) -> None:
        if until_cycle > session.cycles_in(60 * _MINUTES_TO_END):
            raise InputError(
                f"{options.wav}: too long for a WAV file, which ends at 4 GB; "
                f"use FLAC, or --seconds {longest} or less"
            )
        kept.feed(writes, until_cycle)
        if len(kept.writes) > _MOST_HELD_WRITES:
            kept.hand_over(recorder)

    yield Recorder(hold)
    kept.hand_over(recorder)


def _refuse_overwriting(start: Start, options: argparse.Namespace) -> None:
    taken = [(path, f"the disk in unit {unit}") for unit, path in options.drive]
    if start.source:
        taken.append((start.source, "the program itself"))
    if start.listing:
        taken += [(path, "part of the program") for path in start.listing.map.paths]
    for option in ("chargen", "songs"):
        if path := getattr(options, option):
            taken.append((path, f"the file of --{option}"))
    for option in ("wav", "screenshot", "video", "printer"):
        if path := getattr(options, option):
            for other, role in taken:
                if _is_same_file(path, other):
                    raise InputError(f"{path}: that is {role}; choose another name")
            taken.append((path, f"the file of --{option}"))


def _is_same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return Path(os.path.realpath(first)) == Path(os.path.realpath(second))
