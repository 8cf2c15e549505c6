"""Music that is ready to play: what a tune file, a song or an imported score comes down to."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from c128basic.play.notation import DEFAULT_TEMPO

if TYPE_CHECKING:
    from c128basic.music.score import Piece

SoundKeyword = Literal["TEMPO", "VOL", "ENVELOPE", "FILTER", "POKE", "METER"]


class Setting(NamedTuple):
    """A statement other than PLAY, or METER, which is only for sheet music.

    An argument that was left out is None.
    """

    keyword: SoundKeyword
    arguments: tuple[int | None, ...]

    @property
    def value(self) -> int:
        """The last argument, which TEMPO, VOL and POKE always have."""
        return self.arguments[-1] or 0


TuneStatement = bytes | Setting  # the bytes are a string for PLAY


class Tune(NamedTuple):
    statements: Sequence[TuneStatement]
    tempo: int = DEFAULT_TEMPO  # until a TEMPO statement changes it
    title: str = ""
    author: str = ""
    score: "Piece | None" = None  # the notes that it was imported from, in their three voices
    warnings: Sequence[str] = ()  # each names its own place
    remarks: Sequence[str] = ()  # what an import had to change
