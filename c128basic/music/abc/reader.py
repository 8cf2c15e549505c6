"""Reads a tune from a file in ABC notation. Only the chosen tune has to be sound."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from c128basic.errors import InputError
from c128basic.music.abc import fields
from c128basic.music.abc.book import Rows, choose, rejoined, split_book, without_comment
from c128basic.music.abc.directives import DIRECTIVE, obey
from c128basic.music.abc.repeats import mend_repeats
from c128basic.music.abc.symbols import TURNS, symbol_at
from c128basic.music.abc.voice import Voice, parse_length
from c128basic.music.score import COMMON_TIME, Piece, counted
from c128basic.music.written.events import PartLabel, Sign, Tempo
from c128basic.music.written.jumps import sign_of
from c128basic.music.written.playing import play_through
from c128basic.music.written.route import WHOLE_ROUTE, Route

_LONGEST_TUNE = 300_000  # characters: several times what a program can hold

_FIELD = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
_SECOND_FIELD = re.compile(r"\s([KLMQ]):")


class _Declaration(NamedTuple):
    """A V: field in the header, and the directives that follow it."""

    properties: str
    directives: list[str]


def read_abc(text: str, name: str, wanted: str | None = None, route: Route = WHOLE_ROUTE) -> Piece:
    """`wanted` is a tune's X: number or (part of) its title; the default is the first."""
    defaults, tunes = split_book(text)
    if not tunes:
        raise InputError(f"{name}:1: no tune here; one starts with an X: line and has a K: line")
    tune = tunes[0] if wanted is None else choose(tunes, wanted, name)
    place = f"{name}:{tune.lines[0][0]}"
    if sum(len(line) + 1 for _, line in defaults + tune.lines) > _LONGEST_TUNE:
        raise InputError(f"{place}: too long: one tune may have {_LONGEST_TUNE:,} characters")
    reader = _AbcReader(name)
    title, author = (next(iter(tune.texts(letter)), "") for letter in "TC")
    if wanted is None and len(tunes) > 1:
        reader.remarks.append(
            f"took the first of {len(tunes)} tunes, '{title}'; --tune picks another"
        )
    lines, cut = rejoined(tune.lines)
    if cut:
        reader.remarks.append(f"joined {counted(cut, 'symbol')} that a line break had cut in two")
    reader.read(defaults + lines)
    return replace(reader.piece(place, route), title=title, author=author)


class _AbcReader:
    def __init__(self, name: str) -> None:
        self.remarks: list[str] = []
        self._name = name
        self._header = Voice()  # collects what every voice starts with
        self._voices: dict[str, Voice] = {}
        self._voice = self._header
        self._declared: dict[str, _Declaration] = {}
        self._order = ""
        self._labels: list[str] = []  # of the parts, as they have come
        self._tempo = ""
        self._chord: list[tuple[int, Fraction]] | None = None  # between [ and ]
        self._chord_ties: set[int] = set()
        self._counted: dict[tuple[str, str], list[int]] = {}  # a remark and its noun: the lines
        self._place = self._chord_place = (1, 1)

    def read(self, lines: Rows) -> None:
        has_music = in_text = False
        for at, (number, line) in enumerate(lines):
            self._place = (number, 1)
            if has_music and not line.strip():
                if any("|" in line and not _FIELD.match(line) for _, line in lines[at:]):
                    self.remarks.append(f"the empty line {number} ends the tune; more follows it")
                break
            if line.startswith(("%%begin", "%%end")):
                in_text = line.startswith("%%begin")
            elif not in_text:
                try:
                    has_music |= self._read_line(line)
                except InputError:
                    raise
                except ValueError as error:
                    raise self._error(self._place, str(error)) from None
        self._refuse_open_chord()

    def _error(self, place: tuple[int, int], cause: str) -> InputError:
        return InputError(f"{self._name}:{place[0]}:{place[1]}: {cause}")

    def _count(self, noun: str, remark: str = "dropped {}", times: int = 1) -> None:
        """For one remark at the end. It is given the count with the noun, and the first `line`."""
        for _ in range(times):
            self._counted.setdefault((remark, noun), []).append(self._place[0])

    def _refuse_open_chord(self) -> None:
        if self._chord is not None:
            raise self._error(self._chord_place, "this chord has no closing ]")

    def piece(self, place: str, route: Route) -> Piece:
        if not self._voices:
            raise InputError(f"{place}: this tune has no K: line")
        voices = list(self._voices.values())
        order = self._order if set(self._order) <= set(self._labels) else ""
        if self._order and not order:
            self.remarks.append("the P: order names a part that is not there, so it is ignored")
        if order and (unplayed := sorted(set(self._labels) - set(order))):
            self.remarks.append(f"the P: order leaves out part {', '.join(unplayed)}")
        self.remarks += mend_repeats([voice.events for voice in voices], bool(order))
        if uneven := sum(voice.uneven_pairs for voice in voices):
            self.remarks.append(f"ignored {counted(uneven, 'sign')} > or < between unequal notes")
        for (remark, noun), lines in self._counted.items():
            self.remarks.append(remark.format(counted(len(lines), noun), line=lines[0]))
        piece = play_through([voice.events for voice in voices], place, route, order)
        meter = self._header.meter or COMMON_TIME
        first_bar = next((voice.first_bar for voice in voices if voice.first_bar), 0)
        return replace(
            piece,
            meter=meter,
            pickup=float(4 * first_bar % Fraction(meter.beats)),
            part_names={part: voice.name for part, voice in enumerate(voices, 1)},
            remarks=self.remarks + piece.remarks,
        )

    def _read_line(self, line: str) -> bool:
        """Whether the line was music."""
        text = without_comment(line)
        if match := DIRECTIVE.match(line):
            self._directive(without_comment(line[match.end() :]))
        elif match := _FIELD.match(text):
            self._field(match[1], match[2].strip())
        elif self._voices and text:
            self._music(line)
            self._voice.place_marks()
            return True
        elif "|" in text and not re.match(r"[H-Z] ", text):  # else a field that lacks its colon
            raise ValueError("music must come after the tune's K: line")
        return False

    def _directive(self, text: str) -> None:
        """In the header it is for all voices, unless it follows the V: line of one."""
        if self._declared and not self._voices:
            next(reversed(self._declared.values())).directives.append(text)
        elif lost := obey(text, self._voice):
            self._count(lost)

    def _field(self, letter: str, value: str) -> None:
        in_header = not self._voices
        value = value.removesuffix("\\").strip()
        if letter in "KLMQ" and _SECOND_FIELD.search(value.partition('"')[0]):
            self.remarks.append(f"line {self._place[0]} has two fields; both were read")
            parts = [letter, *_SECOND_FIELD.split(value)]
            for letter, value in zip(parts[::2], parts[1::2], strict=True):
                self._field(letter, value)
        elif letter == "I":
            self._directive(value)
        elif letter == "K":
            self._set_key(value)
            if in_header:
                self._end_header()
        elif letter == "M":
            self._voice.meter = fields.parse_meter(value)
        elif letter == "L":
            self._voice.unit = fields.parse_unit(value)
        elif letter == "Q":
            seconds = fields.parse_tempo(value, self._voice.unit_length)
            if value.isdecimal() and self._voice.unit_length != Fraction(1, 4):
                self.remarks.append(f"Q:{value} names no beat, so it plays as Q:1/4={value}")
            if seconds and in_header:
                self._tempo = value  # it may count in a unit that is still to come
            elif seconds:
                self._voice.events.append(Tempo(seconds))
        elif letter == "P" and in_header:
            self._order = fields.parse_order(value)
        elif letter == "P" and value[1:] and (sign := sign_of(value)):
            if self._order:
                self._count("P: field", "took {} for a sign and not a part, first in line {line}")
            else:
                self._voice.add_sign(sign)
        elif letter == "P" and re.fullmatch(r"[A-Z](\W.*)?", value):
            self._labels.append(value[0])
            self._start_part()
        elif letter == "V":
            label, _, properties = value.partition(" ")
            if in_header:
                self._declared[label] = _Declaration(properties, [])
            else:
                self._select_voice(label, properties)

    def _set_key(self, value: str) -> None:
        key = fields.parse_key(value)
        self._voice.key = self._voice.key if key is None else key
        self._set_clef(value)

    def _set_clef(self, properties: str) -> None:
        self._voice.is_drum |= fields.is_percussion(properties)
        if (semitones := fields.parse_transposition(properties)) is not None:
            self._voice.transposition = semitones

    def _end_header(self) -> None:
        self._header.unit = self._header.unit_length  # a later M: does not change it
        if seconds := fields.parse_tempo(self._tempo, self._header.unit):
            self._header.events.append(Tempo(seconds))
        for label, (properties, directives) in self._declared.items():
            self._select_voice(label, properties)
            for directive in directives:
                self._directive(directive)
        self._select_voice(next(iter(self._declared), "1"), "")

    def _select_voice(self, label: str, properties: str) -> None:
        if label not in self._voices:
            self._voices[label] = self._header.branch()
        self._voice = self._voices[label]
        name = re.search(r'\b(?:name|nm)="([^"]*)"', properties)
        if name or not label.isdecimal():
            self._voice.name = name[1] if name else self._voice.name or label
        self._set_clef(properties)
        self._start_part()

    def _start_part(self) -> None:
        """P: is for all voices. Each learns of it when its turn comes."""
        if self._voice.labels_seen < len(self._labels):
            self._voice.labels_seen = len(self._labels)
            self._voice.events.append(PartLabel(self._labels[-1]))

    def _music(self, line: str) -> None:
        at = 0
        while at < len(line) and line[at] != "%":
            self._place = (self._place[0], at + 1)
            match = symbol_at(line, at)
            if match.lastgroup == "old_chord":  # old files have +CEG+ for [CEG]
                line = f"{line[:at]}[{match[0][1:-1]}]{line[match.end() :]}"
                self._count("chord", "read {} between + signs")
                continue
            if self._chord is None:
                self._chord_place = self._place
            elif match.lastgroup in ("bar", "open", "ending"):
                self._refuse_open_chord()
            self._symbol(match)
            at = match.end()

    def _symbol(self, symbol: re.Match[str]) -> None:
        voice, text = self._voice, symbol[0]
        match symbol.lastgroup:
            case "note":
                pitch = voice.pitch(symbol["accidental"], symbol["letter"], symbol["octave"])
                if self._chord is None:
                    voice.add_chord([pitch], self._length(symbol["length"]), set())
                else:
                    self._chord.append((pitch, self._length(symbol["length"])))
            case "rest" if text[0] in "ZX":
                voice.add_silent_bars(self._length(text[1:]))
            case "rest" if self._chord is None:
                voice.add_chord([], self._length(text[1:]), set())
            case "open":
                self._chord, self._chord_ties = [], set()
            case "close":
                self._close_chord(self._length(text[1:]))
            case "tie" if self._chord:
                self._chord_ties.add(self._chord[-1][0])
            case "tie":
                voice.tie()
            case "field":
                self._field(text[1], text[3:-1].strip())
            case "bar":
                self._bar_line(text.strip(), opens_line=symbol.start() == 0)
            case "ending":
                voice.add_ending(text.strip("[."))
            case "named_ending" if re.fullmatch(TURNS, text[2:-1].rstrip(".")):
                voice.add_ending(text[2:-1])
            case "named_ending":
                self._annotation(text[1:])
            case "broken":
                voice.break_rhythm(text)
            case "tuplet":
                voice.start_tuplet(text[1:])
            case "overlay":
                voice.overlay()
            case "staccato":
                voice.is_staccato = True
            case "reserved":  # ABC 2.1, section 8.1: they are kept for later, and ignored
                self._count("reserved character")
            case "mail":  # what quoted-printable mail leaves at the end of a line
                self._count("stray equals sign")
            case "grace":
                self._count("grace note", times=len(re.findall("[A-Ga-g]", text)))
            case "text" | "decoration":
                self._annotation(text)

    def _bar_line(self, text: str, opens_line: bool) -> None:
        if self._voice.is_bar_overfull:
            self._count("bar", "found {} longer than the meter, first in line {line}")
        if text in (":", ":]"):
            # Dots that open a line follow the "||" of the line before.
            text = "|:" if text == ":" and opens_line else ":|"
            self._count("colon", "read {} with no bar line as a repeat, first in line {line}")
        self._voice.add_bar(text)

    def _length(self, text: str) -> Fraction:
        if re.search(r"/\d+/", text):
            self._count("length", "read {} such as /4/ as if it were /8, first in line {line}")
        return parse_length(text)

    def _close_chord(self, times: Fraction) -> None:
        if self._chord:  # a chord is as long as its first note
            pitches = list(dict.fromkeys(pitch for pitch, _ in self._chord))
            self._voice.add_chord(pitches, self._chord[0][1] * times, self._chord_ties)
        elif self._chord is None:
            raise ValueError("this ] closes no chord")
        self._chord = None

    def _annotation(self, text: str) -> None:
        if sign := sign_of(text):
            self._voice.add_sign(sign)
        elif text[0] == '"':
            if symbol := fields.parse_harmony(text[1:-1]):
                self._voice.events.append(symbol)
        elif re.fullmatch(r".(staccato|staccatissimo|wedge).", text):
            self._voice.is_staccato = True
        elif re.fullmatch(r"H|.(inverted)?fermata.", text):
            self._voice.add_sign(Sign.FERMATA)
            self._count("fermata")
        elif re.fullmatch(r"[~MPRT]|.(trill|roll|turn|\w*mordent|pralltriller).", text):
            self._count("ornament")
        elif re.fullmatch(r".(8v|15m)[ab]\(.", text):
            self._count("octave line")
