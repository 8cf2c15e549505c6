"""PLAY strings to SID writes, and writes to samples."""

from collections.abc import Iterable, Iterator

import numpy as np

from c128basic.chips.sid import Write
from c128basic.music.performance import perform
from c128basic.music.play_text import PlayText
from c128basic.music.take import Take
from c128basic.statements.play_notation import DEFAULT_TEMPO
from c128basic.synth.rates import DEFAULT_RATE
from c128basic.synth.timeline import Samples


def render_play(
    text: str,
    tempo: int = DEFAULT_TEMPO,
    *,
    rate: int = DEFAULT_RATE,
    chip: str = "8580",
    voice: int | None = None,
    video: str = "ntsc",
) -> Samples:
    """What a C128 that was just switched on makes of a PLAY string, or of several, a line each.

    The result is mono, between -1 and 1, and runs to the end of the last note's release. A string
    that PLAY would refuse raises `InputError`.
    """
    take = Take(video, rate, chip, voice)
    return _joined(take, perform(PlayText(text).playable(), tempo, video))


def render_writes(
    writes: Iterable[Write],
    video: str = "ntsc",
    *,
    until_cycle: int = 0,
    rate: int = DEFAULT_RATE,
    chip: str = "8580",
    voice: int | None = None,
) -> Samples:
    """The sound of SID writes from cycle 0, to `until_cycle` or the end of the last release."""
    writes = list(writes)
    end = max(until_cycle, writes[-1][0] if writes else 0)
    return _joined(Take(video, rate, chip, voice), [(writes, end)])


def play_writes(text: str | bytes, tempo: int = DEFAULT_TEMPO, video: str = "ntsc") -> list[Write]:
    """The writes of `render_play`, from power-on until the last gate closes."""
    strings = PlayText(text).playable() if isinstance(text, str) else [text]
    return [write for writes, _ in perform(strings, tempo, video) for write in writes]


def _joined(take: Take, slices: Iterable[tuple[list[Write], int]]) -> Samples:
    def blocks() -> Iterator[Samples]:
        for writes, cycle in slices:
            yield from take.feed(writes, cycle)
        yield from take.finish()

    return np.concatenate(list(blocks()))
