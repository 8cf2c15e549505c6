"""Rewrites a score's XML so that what is printed is what sounds.

MusicXML says many things twice, once for the eye and once for the ear. Where the two differ or the
first is missing, music21 goes by the print.
"""

import re
from collections import Counter
from contextlib import suppress
from xml.etree.ElementTree import Element, SubElement

from music21.tempo import defaultTempoValues

from c128basic.music.written.events import Sign
from c128basic.music.written.jumps import sign_of

_SNARE_DRUM, _BASS_DRUM, _HI_HAT = 38, 36, 42  # General MIDI's keys
_JUMP_WORDS = {
    "dacapo": "D.C.", "dalsegno": "D.S.", "fine": "Fine", "segno": "Segno", "tocoda": "To Coda",
}  # fmt: skip
_UNPLAYED = {
    "notations/glissando[@type='start']": "glissando",
    "notations/slide[@type='start']": "glissando",
    "notations/ornaments/tremolo[@type='start']": "ornament",
}


def make_sounding(root: Element) -> Counter[str]:
    """Returns how often each thing was dropped."""
    dropped: Counter[str] = Counter()
    drums = {
        instrument.get("id"): int(key) - 1
        for instrument in root.iter("midi-instrument")
        if re.fullmatch(r"\d{1,3}", key := instrument.findtext("midi-unpitched", "").strip())
    }
    if root.find(".//sound[@tempo]") is None and root.find(".//per-minute") is None:
        _number_tempos(root)
    tells_jumps = any(each.get("dacapo") or each.get("dalsegno") for each in root.iter("sound"))
    for part in root.iterfind("part"):
        _open(part)
        percussion_staves: dict[str, bool] = {}
        for measure in part.iterfind("measure"):
            for clef in measure.iterfind("attributes/clef"):
                percussion_staves[clef.get("number", "1")] = clef.findtext("sign") == "percussion"
            _directions(measure, tells_jumps)
            _remove(measure, "note[cue][chord]")
            for note in measure.iterfind("note"):
                _note(note, dropped)
                if percussion_staves.get(note.findtext("staff", "1")):
                    _unpitch(note)
                _name_drum(note, drums)
    return dropped


def _number_tempos(root: Element) -> None:
    for direction in root.iter("direction"):
        words = re.findall(r"\w+", direction.findtext("direction-type/words", "").lower())
        if bpm := next(filter(None, map(defaultTempoValues.get, words)), None):
            SubElement(direction, "sound", tempo=str(bpm))


def _open(part: Element) -> None:
    """Until told otherwise, music21 takes any clarinet for one in B flat, and guesses the unit."""
    opening = Element("attributes")
    opening.extend(part.findall("measure/attributes/divisions")[:1])
    SubElement(SubElement(opening, "transpose"), "chromatic").text = "0"
    for measure in part.findall("measure")[:1]:
        measure.insert(0, opening)


def _directions(measure: Element, tells_jumps: bool) -> None:
    """In a file that marks its jumps for the ear, words such as "tacet on D.S." are none."""
    for direction in measure.iterfind("direction"):
        if direction.find("offset[@sound='yes']") is None:
            _remove(direction, "offset")
        for kind in direction.iterfind("direction-type"):
            if direction.find("sound[@tempo]") is not None:
                _remove(kind, "metronome")
            if direction.find("sound[@tocoda]") is not None:
                _remove(kind, "coda")
            for words in kind.iterfind("words") if tells_jumps else ():
                if sign_of(words.text or "") in (Sign.DA_CAPO, Sign.DAL_SEGNO):
                    words.text = ""
        for count in direction.iter("per-minute"):  # as in "c. 108" and "60-66"
            if number := re.search(r"\d+(\.\d+)?", count.text or ""):
                count.text = number[0]
    for place, element in reversed(list(enumerate(measure))):
        for sound in element.iter("sound"):
            for name, text in _JUMP_WORDS.items():
                if sound.get(name, "no") != "no":
                    direction = Element("direction")
                    SubElement(SubElement(direction, "direction-type"), "words").text = text
                    measure.insert(place, direction)


def _note(note: Element, dropped: Counter[str]) -> None:
    dropped.update(what for path, what in _UNPLAYED.items() if note.find(path) is not None)
    for tag in ("accidental", "lyric", "beam"):  # the last two would only take time
        _remove(note, tag)
    for alter in note.iterfind("pitch/alter"):
        with suppress(ValueError, OverflowError):  # music21 will refuse it
            semitones = float(alter.text or 0)
            alter.text = str(int(semitones))
            dropped["quarter tone"] += semitones != int(semitones)
    if note.find("tie") is None and note.find("notations/tied[@type='start']") is not None:
        SubElement(note, "tie", type="start")
    if note.find("cue") is not None and (pitch := note.find("pitch")) is not None:
        pitch.clear()
        pitch.tag = "rest"


def _unpitch(note: Element) -> None:
    """Some editors write drums as pitches under a percussion clef."""
    for pitch in note.iterfind("pitch"):
        pitch.tag = "unpitched"
        for child in pitch:
            child.tag = f"display-{child.tag}"


def _name_drum(note: Element, drums: dict[str | None, int]) -> None:
    """Put General MIDI's key in place of the octave, as music21 keeps nothing else of a drum.

    Without a key, the staff tells: the bass drum is written low, and cymbals above the lines.
    """
    for unpitched in note.iterfind("unpitched"):
        step = "CDEFGAB".find(unpitched.findtext("display-step", "B"))
        height = (unpitched.findtext("display-octave", "4"), step)
        key = _BASS_DRUM if height <= ("4", 3) else _SNARE_DRUM if height < ("5", 3) else _HI_HAT
        for instrument in note.iterfind("instrument"):
            key = drums.get(instrument.get("id"), key)
        unpitched.clear()
        SubElement(unpitched, "display-octave").text = str(key)


def _remove(parent: Element, path: str) -> None:
    for child in parent.findall(path):
        parent.remove(child)
