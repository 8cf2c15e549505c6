"""What stands in one voice of a score. The ABC and MusicXML readers both give these."""

from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction

from c128basic.music.score import Meter

MOST_TURNS = 16  # of one repeat

_LOWEST_BASS, _LOWEST_THIRD = 40, 53


@dataclass
class Chord:
    """Notes that start together; without any, a rest. The next chord follows after `length`."""

    length: Fraction  # in whole notes; negative steps back, for a second voice in the same bar
    pitches: list[int] = field(default_factory=list)
    tied: set[int] = field(default_factory=set)  # pitches that go on into the next chord
    is_staccato: bool = False
    is_drum: bool = False
    meter: Meter | None = None  # of the bar, if this chord opens one


@dataclass
class Harmony:
    """A chord symbol, which holds until the next. Without pitches it is "no chord"."""

    pitches: tuple[int, ...]  # the bass and the third


@dataclass
class Tempo:
    beat_seconds: float  # of a quarter note


@dataclass
class Ending:
    turns: set[int]


@dataclass
class PartLabel:
    label: str


class Sign(Enum):
    SEGNO = auto()
    CODA = auto()
    FINE = auto()
    FERMATA = auto()  # over a double bar, an older way to write Fine
    DA_CAPO = auto()
    DAL_SEGNO = auto()


@dataclass(eq=False)
class ScoreMark:
    """A sign at one place in the score, however often a repeat passes it."""

    sign: Sign


class Turn(Enum):
    """Where a passage that repeats is begun, for the first time and for the last."""

    FIRST = auto()
    LAST = auto()


class BarLine(Enum):
    START_REPEAT = auto()
    END_REPEAT = auto()
    DOUBLE = auto()


Played = Chord | Harmony | Tempo | ScoreMark
ScoreEvent = Played | Ending | PartLabel | BarLine


def harmony(bass: int, third: int) -> Harmony:
    """A chord symbol's two notes, given in any octave, placed below a melody."""
    return Harmony(
        (_LOWEST_BASS + (bass - _LOWEST_BASS) % 12, _LOWEST_THIRD + (third - _LOWEST_THIRD) % 12)
    )
