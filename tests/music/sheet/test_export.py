"""Sheet music and MIDI, read back by other people's readers."""

import random
from fractions import Fraction
from pathlib import Path

import mido
import music21
import pytest

from c128basic.cli.main import main
from c128basic.music.abc.reader import read_abc
from tests.music.scores import midi_file

MELODY = "O4 Q.#F IG QA  HB QR  O5 S#C D E #F QD D  O4 H.D"
VALUES = [1.5, 0.5, 1, 2, 0.25, 0.25, 0.25, 0.25, 1, 1, 3]
PITCHES = [66, 67, 69, 71, 73, 74, 76, 78, 74, 74, 62]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exported(text, target, source="t.tune"):
    Path(source).write_text(text)
    command = ["run", "--display", "text", "--wav"] if source == "t.bas" else ["play", "-o"]
    assert main([*command, target, source]) == 0
    if target.endswith(".abc"):
        return music21.converter.parseData(Path(target).read_text(), format="abc")
    return music21.converter.parse(target, forceSource=True, storePickle=False)


def notes_of(part):
    return list(part.stripTies().flatten().notes)


@pytest.mark.parametrize("suffix", ["musicxml", "mxl", "abc", "mid"])
@pytest.mark.parametrize(
    ("source", "text"),
    [("t.tune", f"TEMPO 9\nMETER 3/4\n{MELODY}"), ("t.bas", f'1 TEMPO 9:PLAY "SRM{MELODY}M"')],
    ids=["tune", "program"],
)
def test_a_melody_has_its_written_values_and_its_real_tempo(source, text, suffix):
    score = exported(text, f"out.{suffix}", source)
    assert [note.quarterLength for note in notes_of(score)] == VALUES
    assert [note.pitch.midi for note in notes_of(score)] == PITCHES
    assert score.flatten().getElementsByClass("MetronomeMark")[0].number == pytest.approx(
        108, abs=3
    )


def test_the_title_the_key_and_the_bars():
    score = exported(f"TITLE A & <B>\nAUTHOR: Anon\nMETER 3/4\n{MELODY}", "out.musicxml")
    assert (score.metadata.bestTitle, score.metadata.composer) == ("A & <B>", "Anon")
    assert score.flatten().getElementsByClass("KeySignature")[0].sharps == 2
    assert [bar.quarterLength for bar in score.parts[0].getElementsByClass("Measure")] == [3] * 4


@pytest.mark.parametrize(
    ("text", "meter", "pickup"),
    [
        ("C D E M F G A M H.B", (3, 4), 0),
        ("1: G | C D E | F G A | H.B", (3, 4), 1),
        ("1: IG | QC IC QD ID | Q.E QD IG | QC", (6, 8), 0.5),
        ("HC QD " * 12, (3, 4), 0),
        ("QC ID Q.E " * 12, (6, 8), 0),
        ("QG" + " HC QD E WF" * 4, (4, 4), 1),
        ("C D E F G", (4, 4), 0),
    ],
)
def test_bar_lines_are_as_marked_or_where_they_cut_no_notes(text, meter, pickup):
    exported(text, "out.abc")
    piece = read_abc(Path("out.abc").read_text(), "t")
    assert (piece.meter, piece.pickup) == (meter, pickup)


@pytest.mark.parametrize("suffix", ["musicxml", "abc"])
def test_a_score_keeps_its_triplets_ties_and_voices(suffix):
    abc = "X:1\nM:4/4\nL:1/4\nK:F\nV:1\n(3c/d/e/ f B2-|B =B c2|\nV:2\nF,4|C,4|"
    upper, lower = exported(abc, f"out.{suffix}", "t.abc").parts
    assert [note.quarterLength for note in notes_of(upper)] == [*[Fraction(1, 3)] * 3, 1, 3, 1, 2]
    assert [note.name for note in notes_of(upper)][-3:] == ["B-", "B", "C"]
    assert [note.pitch.midi for note in notes_of(lower)] == [53, 48]


def test_midi_has_a_tempo_for_each_tempo_and_lasts_as_long_as_the_sound():
    exported("TEMPO 9\nCDEFM\nTEMPO 18\nCDEF", "out.mid")
    file = mido.MidiFile("out.mid")
    tempos = [round(mido.tempo2bpm(each.tempo)) for each in file if each.type == "set_tempo"]
    assert tempos == [109, 211]
    assert file.length == pytest.approx(4 * (33 + 17) / 59.826, abs=0.02)


def test_a_program_that_changes_its_tempo_keeps_its_note_values():
    program = '1 TEMPO 10:PLAY "QCDEFM":TEMPO 20:PLAY "CDEFM":TEMPO 10:PLAY "HCD"'
    score = exported(program, "out.musicxml", "t.bas")
    assert [note.quarterLength for note in notes_of(score)] == [1] * 8 + [2] * 2
    marks = score.flatten().getElementsByClass("MetronomeMark")
    assert [(mark.offset, mark.number) for mark in marks] == [(0, 124), (4, 239), (8, 124)]


def test_pokes_get_note_values_from_their_rhythm():
    program = (
        "1 S=54272:POKE S+1,20:FOR N=1 TO 7:READ L:POKE S+4,33:T=T+L*15\n"
        "2 DO:LOOP UNTIL TI>=T+30:POKE S+4,32:NEXT:DATA 2,1,1,2,1,1,4\n"
    )
    score = exported('0 TI$="000000":DO:LOOP UNTIL TI>=30\n' + program, "out.abc", "t.bas")
    offsets = [note.offset for note in notes_of(score)]
    assert [offset / offsets[1] for offset in offsets] == [0, 1, 1.5, 2, 3, 3.5, 4]


@pytest.mark.parametrize("suffix", ["musicxml", "mid"])
def test_each_meter_holds_until_the_next(suffix):
    score = exported("METER 3/4\n1: CDE | FGA\nMETER 2/4\n1: CD | HE", f"out.{suffix}")
    bars = score.parts[0].getElementsByClass("Measure")
    assert [bar.quarterLength for bar in bars] == [3, 3, 2, 2]


def test_midi_keeps_the_upbeat_and_the_meters_for_sheet_music():
    Path("t.tune").write_text("METER 3/4\n1: G | CDE\nMETER 2/4\n1: CD")
    assert main(["convert", "t.tune", "t.mid"]) == main(["convert", "t.mid", "t.abc"]) == 0
    assert "M:3/4" in (text := Path("t.abc").read_text())
    assert text.endswith("G2 | C2 D2 E2 | [M:2/4] C2 D2 |]\n")


@pytest.mark.parametrize(
    "music", ["(3C2D2E2 (3:2:2F2G (3A/2B/2c/2d", "C2- (3CDE F3G", "(3C4D4E4", "(3:2:2z2C | D8"]
)
def test_triplets_come_out_as_they_were_written(music):
    Path("t.abc").write_text(f"X:1\nM:4/4\nL:1/8\nK:C\n{music}|")
    assert main(["convert", "t.abc", "out.abc"]) == 0
    assert Path("out.abc").read_text().split("K:C")[1].replace(" ", "").strip("\n|]") == (
        music.replace(" ", "")
    )


def test_music_that_was_played_by_hand_gets_plain_values():
    chance, written = random.Random(1), [1, 0.5, 0.5, *[1 / 3] * 3, 0.75, 0.25] * 8
    starts = [max(0, sum(written[:at]) + chance.uniform(-0.03, 0.03)) for at in range(len(written))]
    notes = [(start, 0.95 * value, 60) for start, value in zip(starts, written, strict=True)]
    Path("t.mid").write_bytes(midi_file(notes))
    assert main(["convert", "t.mid", "out.musicxml"]) == 0
    score = music21.converter.parse("out.musicxml", forceSource=True, storePickle=False)
    assert [note.quarterLength for note in notes_of(score)] == pytest.approx(written)


def test_a_staff_has_an_instrument_like_its_voice():
    score = exported("1: T2 C\n2: T5 E", "out.musicxml")
    assert [part.getInstrument().midiProgram for part in score.parts] == [73, 81]


def test_a_meter_that_cannot_be_printed_becomes_one_of_its_length():
    score = exported("X:1\nM:3/6\nL:1/4\nK:C\nCD|EF|", "out.musicxml", "t.abc")
    assert score.flatten().getElementsByClass("TimeSignature")[0].ratioString == "2/4"


def test_too_many_beats_are_refused(capsys):
    Path("t.abc").write_text("X:1\nL:1/1\nQ:1/4=9000\nK:C\n" + "C900|" * 20)
    assert main(["convert", "t.abc", "out.abc"]) == 2
    assert "at most 60,000 quarter notes" in capsys.readouterr().err
