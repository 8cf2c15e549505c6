"""Whatever the SID is told, written to a file: as sound, for a player, as a score or a picture."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from c128basic.chips.sid.chip import Write
from c128basic.clock import CLOCK_HZ
from c128basic.errors import InputError
from c128basic.files import atomic_write
from c128basic.music.export import AUDIO_SUFFIXES, check_target, roll_bytes, sheet_bytes
from c128basic.music.style import Style

_MOST_KEPT_WRITES = 2_000_000  # hours of music, or seconds of sampled sound


class Recorder:
    """Takes the writes while `recording` holds the file open."""

    def __init__(self, feed: Callable[[Iterable[Write], int], None]) -> None:
        self._feed = feed

    def feed(self, writes: Iterable[Write], until_cycle: int) -> None:
        """Take the writes since the last call. Cycle 0 is the start of the file."""
        self._feed(writes, until_cycle)


def recording(
    path: Path, style: Style, tempo: Callable[[], int] | None = None
) -> AbstractContextManager[Recorder]:
    """The suffix picks the format, and the file appears if the block ends well.

    `tempo` tells the TEMPO in force, from which a score gets its note values.
    """
    check_target(path)
    if path.suffix.lower() in AUDIO_SUFFIXES:
        return _loop(path, style) if style.loop else _sound(path, style)
    return _psid(path, style) if path.suffix.lower() == ".sid" else _notes(path, style, tempo)


@contextmanager
def _sound(path: Path, style: Style) -> Iterator[Recorder]:
    from c128basic.music.audio.files import audio_file
    from c128basic.music.audio.mixing import Mix

    def feed(writes: Iterable[Write], until_cycle: int) -> None:
        for block in mix.feed(writes, until_cycle):
            write(block)

    mix = Mix(style)
    with audio_file(path, style) as write:
        yield Recorder(feed)
        for block in mix.finish():
            write(block)


@contextmanager
def _loop(path: Path, style: Style) -> Iterator[Recorder]:
    from c128basic.music.audio.files import audio_file
    from c128basic.music.audio.mixing import seamless

    kept = KeptWrites(path)
    with audio_file(path, style) as write:
        yield Recorder(kept.feed)
        for block in seamless(kept.writes, style):
            write(block)


@contextmanager
def _psid(path: Path, style: Style) -> Iterator[Recorder]:
    from c128basic.music.psid.writer import psid_bytes

    kept = KeptWrites(path)
    with atomic_write(path) as stream:
        yield Recorder(kept.feed)
        stream.write(psid_bytes(kept.writes, kept.end, style, str(path)))


@contextmanager
def _notes(path: Path, style: Style, tempo: Callable[[], int] | None) -> Iterator[Recorder]:
    from c128basic.music.sheet.beat import with_beat
    from c128basic.music.transcriber import Transcriber

    transcriber, end = Transcriber(style.video), 0
    tempos: list[tuple[float, int]] = []

    def feed(writes: Iterable[Write], until_cycle: int) -> None:
        nonlocal end
        transcriber.feed(writes)
        if tempo and tempo() and (not tempos or tempos[-1][1] != tempo()):
            tempos.append((end / CLOCK_HZ[style.video], tempo()))
        end = until_cycle

    with atomic_write(path) as stream:
        yield Recorder(feed)
        notes = transcriber.finish(end)
        if path.suffix.lower() == ".png":
            stream.write(roll_bytes(notes, style))
        else:
            stream.write(sheet_bytes(with_beat(notes, tempos, style.video), path, style))


class KeptWrites:
    """For a file that cannot be begun, or not yet, while the music goes on."""

    def __init__(self, path: Path) -> None:
        self.writes: list[Write] = []
        self.end = 0
        self._path = path

    def feed(self, writes: Iterable[Write], until_cycle: int) -> None:
        self.writes += writes
        self.end = until_cycle
        if len(self.writes) > _MOST_KEPT_WRITES:
            raise InputError(
                f"{self._path}: a loop or a .sid file takes at most {_MOST_KEPT_WRITES:,} writes "
                "to the SID"
            )

    def hand_over(self, recorder: Recorder) -> None:
        writes, self.writes = self.writes, []
        recorder.feed(writes, self.end)
