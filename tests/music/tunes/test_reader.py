"""Tune files, judged by what they play."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c128basic.errors import InputError
from c128basic.music.audio.render import play_writes
from c128basic.music.importer import import_program
from c128basic.music.tunes import reader
from c128basic.music.tunes.notes import tune_notes
from c128basic.music.tunes.performance import perform
from c128basic.music.tunes.reader import read_tune_text
from c128basic.music.tunes.timing import tune_seconds
from c128basic.play.notation import LENGTHS
from tests.music.scores import TICK, heard
from tests.paths import DOCS

MINUET = """\
TITLE Minuet in G
AUTHOR: Christian Petzold
TEMPO 10: VOL 12
ENVELOPE 1,0,9,6,3,1
FILTER 900,1,,,6

1: T1 O5 QD O4 IG A B O5 C | QD O4 G G   ; the tune
2: X1 O3 HG QA             | H.B
3: T2 O2 H.G | .G
"""


def writes(text, **options):
    frames = perform(read_tune_text(text, "t", **options), "ntsc")
    return [write for written, _ in frames for write in written]


def notes(text, voice=None, **options):
    played = tune_notes(read_tune_text(text, "t", **options))
    return [note for note in played if voice in (None, note.voice)]


def ticks(note):
    return round((note.end - note.start) / TICK["ntsc"])


@pytest.mark.parametrize("text", ["V1O5QCDE\nV2HG M", "AUTHOR BACH", "T\n2C", "CDE\n\n\nO\n3F"])
def test_a_file_of_plain_strings_is_just_those(text):
    assert writes(text) == play_writes(text)


def test_tags():
    tune = read_tune_text(MINUET, "t")
    assert (tune.title, tune.author, tune.warnings) == ("Minuet in G", "Christian Petzold", [])


def test_the_tune_in_the_manual():
    page = (DOCS / "music.md").read_text(encoding="utf-8")
    text = page.split("```tune\n")[1].split("```")[0]
    assert read_tune_text(text, "t").warnings == []
    assert [len(notes(text, voice)) for voice in (1, 2, 3)] == [16, 5, 4]


def test_statements_reach_the_sid():
    registers = {register: value for _, register, value in writes(MINUET)}
    assert [registers[at] for at in (4, 5, 6)] == [0x20, 0x09, 0x63]
    assert [registers[at] for at in (22, 23, 24)] == [900 >> 3, 0x62, 0x1C]


def test_tempo_changes_and_the_option_scales_them_all():
    text = "TEMPO 8\nCM\ntempo 16\nD"
    assert [ticks(note) for note in notes(text)] == [37, 19]
    assert [ticks(note) for note in notes(text, tempo=16)] == [19, 10]


def test_the_option_keeps_the_proportion_to_a_tempo_that_comes_later():
    assert [ticks(note) for note in notes("CM\nTEMPO 8\nD", tempo=32)] == [10, 19]


@pytest.mark.parametrize("text", ["TEMPO: 8\nVOL = 9\n1: C", 'TEMPO 8:VOL 9\n1: PLAY "C"'])
def test_statements_may_be_written_like_the_title(text):
    assert writes(text) == writes("TEMPO 8\nVOL 9\n1: C")


def test_lines_may_be_broken_at_different_places():
    text = "1: C D\n2: WC\n1: E F G\n2: HD\n1: A"
    assert read_tune_text(text, "t").warnings == []
    assert writes(text) == writes("1: C D E F G A\n2: WC HD")


def test_each_voice_keeps_its_own_octave_and_length():
    text = "1: O5 IC D\n2: O2 QE\n1: E F\n2: G"
    assert [(note.pitch, ticks(note)) for note in notes(text, 2)] == [(40, 19), (43, 19)]
    assert [note.pitch for note in notes(text, 1)] == [72, 74, 76, 77]


@pytest.mark.parametrize(
    "text", ["1: C D\n2: E F\n1: G A\n2: B C", "1: C D\n1: G A\n\n2: E F\n2: B C"]
)
def test_voices_may_come_in_systems_or_one_after_the_other(text):
    for voice, pitches in ((1, [60, 62, 67, 69]), (2, [64, 65, 71, 60])):
        found = [(round(note.start / TICK["ntsc"] / 19), note.pitch) for note in notes(text, voice)]
        assert found == list(enumerate(pitches))


def test_an_instrument_changes_only_the_notes_after_it():
    first, second = notes("1: T2 HC T5 D\n2: QC C C C", 1)
    assert (first.waveform, second.waveform) == (0x10, 0x20)


@settings(max_examples=40)
@given(st.lists(st.text("WHQIS", min_size=1, max_size=12), min_size=3, max_size=3), st.data())
def test_notes_that_are_written_together_start_together(voices, data):
    lines = (f"{voice}: {'C'.join(letters)}C" for voice, letters in enumerate(voices, 1))
    text = f"TEMPO {data.draw(st.integers(8, 60))}\n" + "\n".join(lines)
    played, starts = notes(text), {}
    for voice, letters in enumerate(voices, 1):
        now = 0
        for letter, note in zip(letters, [n for n in played if n.voice == voice], strict=True):
            starts.setdefault(now, []).append(note.start)
            now += LENGTHS[ord(letter)]
    assert all(max(each) - min(each) < 2 * TICK["ntsc"] for each in starts.values())


def test_a_short_bar_is_told_and_the_next_starts_in_step():
    text = "1: C D E | F\n2: C D | F"
    (warning,) = read_tune_text(text, "t").warnings
    assert warning.startswith("t:2:8: warning: voice 2 lasts 2 quarter notes up to here, and voice")
    assert notes(text, 1)[-1].start == pytest.approx(notes(text, 2)[-1].start, abs=0.01)


@pytest.mark.parametrize(("before", "is_told"), [("", 1), ("FILTER 800", 1), ("FILTER 800,1", 0)])
def test_a_filter_that_passes_nothing_is_told(before, is_told):
    warnings = read_tune_text(f"{before}\nX1T6O4QCDE", "t").warnings
    assert ["the filter passes nothing" in warning for warning in warnings] == [True] * is_told


def test_the_length_is_known_without_playing():
    assert tune_seconds(read_tune_text(MINUET, "t")) == pytest.approx(
        max(note.end for note in notes(MINUET)), abs=0.02
    )


@pytest.mark.parametrize("text", [MINUET, "S" + "#C.DO5EO4" * 40], ids=["voices", "a long line"])
def test_the_program_plays_what_the_tune_does(text):
    listing, _ = import_program(text.encode(), "t.tune")
    assert max(map(len, listing.splitlines())) <= 80
    program, tune = heard(listing), notes(text)
    assert [note[2:] for note in program] == [note[2:] for note in tune]
    for one, other in zip(program, tune, strict=True):
        assert one.start - program[0].start == pytest.approx(other.start, abs=2 * TICK["ntsc"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("C\nTEMPO 0", "t:2:7: error: TEMPO's speed is a number from 1 to 255"),
        ("FILTER 800,2\nC", "t:1:12: error: FILTER's low is a number from 0 to 1"),
        ("VOL 1,2\nC", "t:1:6: error: too many numbers"),
        ("VOL 1:PRINT\nC", "t:1:7: error: a tune takes only TEMPO"),
        ("C\n  REM my tune", "t:2:3: error: a comment starts with ;"),
        ("# my tune\nC", "t:1:1: error: a comment starts with ;"),
        ("Composer: Bach\nC", "t:1:1: error: a line may start with TITLE:"),
        ("SOUND 1,4000,60", "t:1:1: error: a tune takes only TEMPO"),
        ("4: CDE", "t:1:1: error: the voices are 1:, 2: and 3:"),
        ("1: C V2 D", "t:1:6: error: this line is voice 1 alone"),
        ("1: C Z", "t:1:6: error: PLAY does not know 'Z'"),
        ("2: OC", "t:1:4: error: a digit must follow"),
        ("METER waltz\nC", "t:1:7: error: a meter is written as in METER 3/4"),
        ("TITLE Nothing\nTEMPO 9", "t: there is nothing to play"),
    ],
)
def test_a_fault_gets_its_line_and_column(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_tune_text(text, "t")


def test_a_fault_on_the_last_line_is_found_before_any_advice(monkeypatch):
    monkeypatch.setattr(reader, "check_play", None)
    with pytest.raises(InputError, match="t:200001:1: error"):
        read_tune_text("V1O4QCDEFGAB\n" * 200_000 + "Z", "t")


def test_too_many_statements(monkeypatch):
    monkeypatch.setattr(reader, "_MOST_STATEMENTS", 10)
    with pytest.raises(InputError, match="a tune may have 10 statements"):
        read_tune_text("TEMPO 9\nC\n" * 10, "t")
