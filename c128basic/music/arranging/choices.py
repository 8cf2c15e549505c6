"""What the user may choose about an import."""

from typing import NamedTuple


class Choices(NamedTuple):
    tune: str | None = None  # of an ABC file: its X: number, or part of its title
    bpm: float | None = None  # quarter notes a minute, at the start
    transpose: int = 0  # semitones
    tracks: tuple[str, ...] = ()  # numbers or names, in the order of the voices
    instruments: tuple[int | None, ...] = ()  # PLAY's envelope for each voice
    chords: bool = False  # play chord symbols on idle voices
    no_repeats: bool = False
    no_jumps: bool = False  # D.C. and D.S.

    def first_option(self) -> str | None:
        """The name of an option that was given, for a message."""
        given = (name for name, value in self._asdict().items() if value not in (None, 0, ()))
        return next((f"--{name.replace('_', '-')}" for name in given), None)


NO_CHOICES = Choices()
