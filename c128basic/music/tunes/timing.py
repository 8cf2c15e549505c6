"""When each note of a tune starts, found without playing it."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from c128basic.clock import CLOCK_HZ, FRAME_CYCLES
from c128basic.music.tunes.tune import Setting, Tune
from c128basic.play import notation
from c128basic.play import variables as at

_MATTERS = re.compile(rb"[A-GRMWHQIS.VOTXU0-9]")


class Moment(NamedTuple):
    """The start of a note or a rest, or an M, which has voice 0 and no length."""

    voice: int
    is_note: bool
    start: int  # as written, in the units of PLAY's lengths
    length: int
    tick: int  # as played
    tempo: int
    meter: tuple[int | None, ...]  # the numbers of the last METER


def tick_seconds(video: str) -> float:
    return FRAME_CYCLES[video] / CLOCK_HZ[video]


def tune_seconds(tune: Tune, video: str = "ntsc", enough: float = math.inf) -> float:
    """About how long the tune takes. The count stops once it has passed `enough`."""
    tick, last_tick = 0, enough / tick_seconds(video)
    for moment in moments(tune):
        if (tick := moment.tick) > last_tick:
            break
    return tick * tick_seconds(video)


def moments(tune: Tune) -> Iterator[Moment]:
    """Follow PLAY's one reader, which waits for a busy voice. The last moment is an M."""
    tempo, voice, letter = tune.tempo, 1, notation.VOLUME
    length = notation.QUARTER
    start = tick = 0
    meter: tuple[int | None, ...] = ()
    ends, end_ticks = [0] * 4, [0] * 4  # by voice
    for statement in (*tune.statements, b"M"):
        if isinstance(statement, Setting):
            if statement.keyword == "TEMPO":  # it also changes what is left of sounding notes
                end_ticks = [tick + (end - tick) * tempo // statement.value for end in end_ticks]
                tempo = statement.value
            elif statement.keyword == "METER":
                meter = statement.arguments
            elif statement.arguments[0] == at.LENGTH and statement.keyword == "POKE":
                length = length & 0xFF00 | statement.value
            elif statement.keyword == "POKE":
                length = length & 0xFF | statement.value << 8
            continue
        dotted = False
        for character in (match[0][0] for match in _MATTERS.finditer(statement)):
            if character in notation.SEMITONES or character == notation.REST:
                start, tick = max(start, ends[voice]), max(tick, end_ticks[voice])
                own = notation.dotted(length) if dotted else length
                yield Moment(voice, character != notation.REST, start, own, tick, tempo, meter)
                ends[voice], end_ticks[voice] = start + own, tick + notation.ticks(own, tempo)
                dotted = False
            elif character in notation.LENGTHS:
                length = notation.LENGTHS[character]
            elif character in notation.SETTINGS:
                letter = character
            elif character == notation.DOT:
                dotted = True
            elif character == notation.MEASURE:
                start, tick = max(start, *ends), max(tick, *end_ticks)
                yield Moment(0, False, start, 0, tick, tempo, meter)
            else:
                if letter == notation.VOICE:
                    voice = character - ord("0")
                elif letter == notation.FILTER:
                    start, tick = max(start, ends[voice]), max(tick, end_ticks[voice])
                letter = notation.VOLUME
