"""The notes of a MusicXML file. A part is one staff.

music21 reads the file. Its measures become the same events as an ABC voice, so that repeats, ties
and jumps are played by one set of rules.
"""

# Much of music21 has no types.
# mypy: allow-untyped-calls

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest
from traceback import walk_tb
from types import FrameType
from typing import NamedTuple
from xml.etree.ElementTree import Element

from music21 import articulations, bar, chord, expressions, note, repeat, spanner, stream, tempo
from music21.base import Music21Object
from music21.harmony import ChordSymbol
from music21.instrument import Instrument
from music21.meter.base import TimeSignature
from music21.musicxml.xmlToM21 import MusicXMLImporter

from c128basic.errors import InputError
from c128basic.music.musicxml.container import ScoreXml
from c128basic.music.musicxml.sounding import make_sounding
from c128basic.music.score import COMMON_TIME, Meter, Piece, counted
from c128basic.music.written import events
from c128basic.music.written.events import (
    MOST_TURNS,
    BarLine,
    Chord,
    Ending,
    ScoreEvent,
    ScoreMark,
    Sign,
)
from c128basic.music.written.jumps import sign_of
from c128basic.music.written.playing import play_through
from c128basic.music.written.route import WHOLE_ROUTE, Route

_FASTEST_BPM = 10_000


class _Bar(NamedTuple):
    """What all staves must agree on to stay together. Editors often write it in only one."""

    meter: Meter
    beats: Fraction
    opens_repeat: bool
    times: int  # that the repeat which ends here is played; 0 without one
    turns: set[int] | None  # under a bracket; only the bracket's first bar has any


def read_musicxml(data: bytes, name: str, route: Route = WHOLE_ROUTE) -> Piece:
    xml = ScoreXml(data, name)
    root = xml.root
    _check_meters(xml)
    dropped = make_sounding(root)
    score = _parsed(xml)
    staves, bars = list(score.parts), _bars(score)
    voices = [list(_events(staff, bars, dropped)) for staff in staves]
    piece = play_through(voices, name, route._replace(repeats_after_jump=False))
    meter = bars[0].meter if bars else COMMON_TIME
    titles = ("work/work-title", "movement-title", "credit[credit-type='title']/credit-words")
    return replace(
        piece,
        title=next(filter(None, (root.findtext(path, "").strip() for path in titles)), ""),
        author=root.findtext("identification/creator[@type='composer']", "").strip(),
        meter=meter,
        pickup=float(bars[0].beats) % meter.beats if bars else 0,
        part_names={part: staff.partName or "" for part, staff in enumerate(staves, 1)},
        remarks=[f"dropped {counted(n, what)}" for what, n in dropped.items() if n] + piece.remarks,
    )


def _check_meters(xml: ScoreXml) -> None:
    """music21 makes an object for each beat of a bar, which for a wrong number takes minutes."""
    for beats in xml.root.iter("beats"):
        if re.search(r"\d{3}", beats.text or ""):
            raise InputError(f"{xml.place(beats)}: a bar may have 99 beats at most")


def _parsed(xml: ScoreXml) -> stream.Score:
    # The staves of a piano part only ever go into the importer's own score.
    importer = MusicXMLImporter()
    try:
        with warnings.catch_warnings(action="ignore"):
            importer.xmlRootToScore(xml.root, importer.stream)
    except Exception as error:  # music21 lets through whatever a wrong value leads to
        # It does not tell the place either: that is the last element that it was working on.
        values = (each for frame, _ in walk_tb(error.__traceback__) for each in _arguments(frame))
        *_, element = xml.root, *(each for each in values if isinstance(each, Element))
        cause = f"this <{element.tag}> cannot be read as music: {error}"
        raise InputError(f"{xml.place(element)}: {cause}") from None
    return importer.stream


def _arguments(frame: FrameType) -> list[object]:
    code = frame.f_code
    return [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]


def _bars(score: stream.Score) -> list[_Bar]:
    bars, endings, meter = [], _endings(score), COMMON_TIME
    rows = (staff.getElementsByClass(stream.Measure) for staff in score.parts)
    for place, column in enumerate(zip_longest(*rows)):
        measures = [each for each in column if each is not None]
        signature = measures[0].timeSignature
        if isinstance(signature, TimeSignature) and signature.numerator:
            meter = Meter(signature.numerator, signature.denominator)
        # A bar's rest is written alike in a full bar and in an upbeat, so it tells no length.
        telling = [each for each in measures if not _is_one_rest(each)] or measures
        repeats = (each.rightBarline for each in measures)
        times = max(
            (each.times or 2 for each in repeats if isinstance(each, bar.Repeat)), default=0
        )
        bars.append(
            _Bar(
                meter,
                max(map(_filled_beats, telling)),
                any(isinstance(each.leftBarline, bar.Repeat) for each in measures),
                min(times, MOST_TURNS),
                endings.get(place),
            )
        )
    return bars


def _is_one_rest(measure: stream.Measure) -> bool:
    written = measure.flatten().notesAndRests.getElementsNotOfClass(ChordSymbol)
    return [each.isRest for each in written] in ([], [True])


def _filled_beats(measure: stream.Measure) -> Fraction:
    written = measure.flatten().notesAndRests
    ends = (Fraction(each.offset) + Fraction(each.quarterLength) for each in written)
    return max(ends, default=None) or Fraction(measure.barDuration.quarterLength)


def _endings(score: stream.Score) -> dict[int, set[int]]:
    """The turns of each measure under a bracket, by its place, as numbers may come twice."""
    places = {
        id(measure): place
        for staff in score.parts
        for place, measure in enumerate(staff.getElementsByClass(stream.Measure))
    }
    endings: dict[int, set[int]] = {}
    for bracket in score.recurse().getElementsByClass(spanner.RepeatBracket):
        if spanned := [places[id(each)] for each in bracket if id(each) in places]:
            endings |= {place: set() for place in range(min(spanned), max(spanned) + 1)}
            turns = {turn for turn in bracket.numberRange if 0 < turn <= MOST_TURNS}
            endings[min(spanned)] = turns or {1}
    return endings


def _events(staff: stream.Part, bars: list[_Bar], dropped: Counter[str]) -> Iterator[ScoreEvent]:
    shifts = {
        each.getOffsetInHierarchy(staff): round(each.transposition.semitones)
        for each in staff.recurse().getElementsByClass(Instrument)
        if each.transposition
    }
    shift = 0
    for measure, common in zip(staff.getElementsByClass(stream.Measure), bars, strict=False):
        shift = shifts.get(measure.offset, shift)
        if common.opens_repeat:
            yield BarLine.START_REPEAT
        if common.turns:
            yield Ending(common.turns)
        yield Chord(Fraction(0), meter=common.meter)
        yield from _measure(measure, common.beats, shift, dropped)
        if common.times > 2 and common.turns is None:
            yield Ending(set(range(1, common.times + 1)))
        if common.times:
            yield BarLine.END_REPEAT


def _measure(
    measure: stream.Measure, beats: Fraction, shift: int, dropped: Counter[str]
) -> Iterator[ScoreEvent]:
    """A rest, which may be negative, steps to each thing in the measure, and then to its end."""
    now, at_end = Fraction(0), []
    for item in measure.flatten():
        found: list[ScoreEvent] = []
        if isinstance(item, ChordSymbol):
            found = [_harmony(item, shift)]
        elif isinstance(item, note.NotRest):
            dropped["grace note"] += item.duration.isGrace
            for each in item.expressions:
                dropped["ornament"] += isinstance(each, expressions.Ornament)
                dropped["fermata"] += isinstance(each, expressions.Fermata)
            found = [_chord(item, shift)] if item.quarterLength > 0 else []
        elif isinstance(item, tempo.MetronomeMark):
            found = _tempo(item)
        elif sign := _sign(item):
            if _opens_bar(item, sign):
                found = [ScoreMark(sign)]
            else:
                at_end.append(ScoreMark(sign))
        for event in found:
            if step := _whole_notes(item.offset) - now:
                yield Chord(step)
            yield event
            now += step + (event.length if isinstance(event, Chord) else 0)
    yield Chord(_whole_notes(beats) - now)
    yield from at_end


def _tempo(mark: tempo.MetronomeMark) -> list[ScoreEvent]:
    """Nothing for a mark that has only words, or a number that no music can have."""
    number = mark.number if mark.numberSounding is None else mark.numberSounding
    if mark.numberImplicit or not 1 <= (number or 0) <= _FASTEST_BPM:
        return []
    return [events.Tempo(60 / bpm)] if (bpm := mark.getQuarterBPM()) else []


def _chord(item: note.NotRest, shift: int) -> Chord:
    members = item.notes if isinstance(item, chord.ChordBase) else (item,)
    event = Chord(
        _whole_notes(item.quarterLength),
        is_staccato=any(isinstance(each, articulations.Staccato) for each in item.articulations),
    )
    for member in members:
        if isinstance(member, note.Unpitched):
            pitch, event.is_drum = member.displayOctave, True  # `make_sounding` put its key there
        else:
            pitch = round(member.pitches[0].ps) + shift
        if pitch not in event.pitches:
            event.pitches.append(pitch)
        if member.tie and member.tie.type in ("start", "continue"):
            event.tied.add(pitch)
    return event


def _harmony(symbol: ChordSymbol, shift: int) -> events.Harmony:
    if not symbol.pitches:
        return events.Harmony(())
    bass, third = symbol.bass(), symbol.third or symbol.pitches[-1]
    if third.pitchClass == bass.pitchClass:
        third = symbol.root()
    return events.harmony(bass.pitchClass + shift, third.pitchClass + shift)


def _sign(item: object) -> Sign | None:
    if isinstance(item, repeat.Segno):
        return Sign.SEGNO
    if isinstance(item, repeat.Coda):
        return Sign.CODA
    if isinstance(item, repeat.RepeatExpression):
        return sign_of(item.getText())
    return sign_of(item.content) if isinstance(item, expressions.TextExpression) else None


def _opens_bar(item: Music21Object, sign: Sign) -> bool:
    """Other signs count from the end of their bar, wherever in it they are printed."""
    if isinstance(item, repeat.Coda):
        return item.offset == 0 and not item.getText().lower().startswith("to")
    return sign is Sign.SEGNO


def _whole_notes(quarters: float | Fraction) -> Fraction:
    return Fraction(quarters) / 4
