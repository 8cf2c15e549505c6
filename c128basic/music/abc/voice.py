"""Turns the symbols of one ABC voice into events. ValueError gives the cause of a fault."""

import re
from fractions import Fraction

from c128basic.music.abc.fields import ACCIDENTALS
from c128basic.music.score import COMMON_TIME, Meter
from c128basic.music.written.events import (
    MOST_TURNS,
    BarLine,
    Chord,
    Ending,
    ScoreEvent,
    ScoreMark,
    Sign,
)
from c128basic.play.notation import SEMITONES


def parse_length(text: str) -> Fraction:
    """A multiple of the unit length: `3`, `/`, `3/2`, `//`."""
    times, *divisors = text.split("/")
    if len(text) > 9 or any(digits and not int(digits) for digits in (times, *divisors)):
        raise ValueError(f"'{text}' is not a note length")
    length = Fraction(int(times or 1))
    for divisor in divisors:
        length /= int(divisor or 2)
    return length


class Voice:
    def __init__(self) -> None:
        self.name = ""
        self.labels_seen = 0  # how many P: fields it knows of
        self.is_drum = False
        self.drum_keys: dict[int, int] = {}  # as %%MIDI drummap gives them
        self.is_staccato = False  # the next chord
        self.first_bar: Fraction | None = None  # its length
        self.events: list[ScoreEvent] = []
        self.key: dict[str, int] = {}
        self.meter: Meter | None = None
        self.unit: Fraction | None = None
        self.transposition = 0
        self.midi_transposition = 0  # %%MIDI transpose adds to that of K: and V:
        self.accidentals_reach = "pitch"  # or "octave" or "not", as %%propagate-accidentals says
        self._accidentals: dict[tuple[str, int], int] = {}  # of this bar, by letter and octave
        self._spelt: dict[tuple[str, int], int] = {}  # the pitches of the last chord, likewise
        self._spelling: dict[tuple[str, int], int] = {}  # and of the one being read
        self._last: Chord | None = None
        self._bar: list[Chord] = []
        self._marks: list[ScoreMark] = []  # waiting for the end of the bar
        self._broken = ""  # the > or < that waits for its second note
        self._last_unbroken = Fraction(0)  # the length of the last chord without > or <
        self.uneven_pairs = 0  # of broken rhythm, which were played as written
        self._tuplet, self._tuplet_notes = Fraction(1), 0

    def branch(self) -> "Voice":
        """A new voice with the settings of this one, which is the header and has no notes."""
        voice = Voice()
        voice.events = list(self.events)
        voice.key, voice.meter, voice.unit = self.key, self.meter, self.unit
        voice.transposition, voice.midi_transposition = self.transposition, self.midi_transposition
        voice.is_drum, voice.drum_keys = self.is_drum, self.drum_keys
        voice.accidentals_reach = self.accidentals_reach
        return voice

    @property
    def unit_length(self) -> Fraction:
        short_bars = self.meter and Fraction(*self.meter) < Fraction(3, 4)
        return self.unit or Fraction(1, 16 if short_bars else 8)

    def pitch(self, accidental: str, letter: str, octave_marks: str) -> int:
        octave = 5 + letter.islower() + octave_marks.count("'") - octave_marks.count(",")
        letter = letter.upper()
        reach = (letter, octave if self.accidentals_reach == "octave" else 0)
        if accidental:
            shift = ACCIDENTALS[accidental]
            if self.accidentals_reach != "not":
                self._accidentals[reach] = shift
        else:
            shift = self._accidentals.get(reach, self.key.get(letter, 0))
        pitch = 12 * octave + SEMITONES[ord(letter)] + shift
        if self.is_drum:
            return self.drum_keys.get(pitch, pitch)
        pitch += self.transposition + self.midi_transposition
        if not accidental and self._last and self._spelt.get((letter, octave)) in self._last.tied:
            pitch = self._spelt[letter, octave]  # a tie takes its accidental over the bar line
        self._spelling[letter, octave] = pitch
        return pitch

    def add_chord(self, pitches: list[int], units: Fraction, tied: set[int]) -> None:
        length = units * self.unit_length
        if self._tuplet_notes:
            length *= self._tuplet
            self._tuplet_notes -= 1
        unbroken = length
        if self._broken and self._last and length == self._last_unbroken:
            short = Fraction(1, 2 ** len(self._broken))
            first = 2 - short if self._broken[0] == ">" else short
            self._last.length *= first
            length *= 2 - first
        elif self._broken:  # ABC leaves e>f/ undefined; it is usually a slip for ef/
            self.uneven_pairs += 1
        self._broken, self._last_unbroken = "", unbroken
        tied = set() if self.is_staccato else tied
        self._append(Chord(length, pitches, tied, self.is_staccato, self.is_drum))
        self.is_staccato = False

    def add_silent_bars(self, bars: Fraction) -> None:
        self._append(Chord(bars * Fraction(*self.meter or COMMON_TIME)))
        self._bar.clear()  # they are whole bars, and no upbeat

    def tie(self) -> None:
        """After a staccato note it is a fiddler's bowing mark, and both notes sound."""
        if self._last and not self._last.is_staccato:
            self._last.tied.update(self._last.pitches)

    def break_rhythm(self, signs: str) -> None:
        if not self._last:
            raise ValueError(f"'{signs}' has no note before it")
        self._broken = signs

    def start_tuplet(self, text: str) -> None:
        """`p:q:r` puts p notes in the time of q, for the next r notes."""
        notes, time, count = (int(number or 0) for number in (*text.split(":"), "", "")[:3])
        if notes < 1:
            raise ValueError(f"'({text}' is not a tuplet")
        compound = self.meter and self.meter[0] in (6, 9, 12)
        usual = {1: 1, 2: 3, 3: 2, 4: 3, 6: 2, 8: 3}.get(notes, 3 if compound else 2)
        self._tuplet, self._tuplet_notes = Fraction(time or usual, notes), count or notes

    def overlay(self) -> None:
        """`&` goes back to the start of the bar."""
        self._append(Chord(-self._bar_length))
        self._bar.clear()

    def add_sign(self, sign: Sign) -> None:
        """Fine and the jumps are written before the last note that they follow."""
        if sign is Sign.SEGNO or (sign is Sign.CODA and not self._bar):
            self.events.append(ScoreMark(sign))
        else:
            self._marks.append(ScoreMark(sign))

    def place_marks(self) -> None:
        """At the end of a line or a bar. A fermata waits to see which bar line follows it."""
        self.events += (mark for mark in self._marks if mark.sign is not Sign.FERMATA)
        self._marks = [mark for mark in self._marks if mark.sign is Sign.FERMATA][:1]

    def add_bar(self, text: str) -> None:
        self.place_marks()
        if text != "|":
            self.events += self._marks
        self._marks = []
        if self.first_bar is None and self._bar:
            self.first_bar = self._bar_length
        self._accidentals.clear()
        self._bar.clear()
        if text.startswith(":") or ":|" in text:
            self.events.append(BarLine.END_REPEAT)
        if text.endswith(":"):
            self.events.append(BarLine.START_REPEAT)
        if ":" not in text and text not in ("|", "[|]"):
            self.events.append(BarLine.DOUBLE)

    def add_ending(self, text: str) -> None:
        turns: set[int] = set()
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", text):
            if not 1 <= int(first) <= int(last or first) <= MOST_TURNS:
                raise ValueError(f"'{text}' is not an ending: they count from 1 to {MOST_TURNS}")
            turns.update(range(int(first), int(last or first) + 1))
        self.events.append(Ending(turns))

    @property
    def is_bar_overfull(self) -> bool:
        return bool(self.meter and self._bar_length > Fraction(*self.meter))

    @property
    def _bar_length(self) -> Fraction:
        return sum((chord.length for chord in self._bar), Fraction(0))

    def _append(self, chord: Chord) -> None:
        chord.meter = None if self._bar else self.meter
        self.events.append(chord)
        self._bar.append(chord)
        self._last, self._spelt, self._spelling = chord, self._spelling, {}
