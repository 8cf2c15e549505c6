"""Scores to BASIC, judged by what the program plays."""

import random

import mido
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c128basic.cli.main import main
from c128basic.music.arranging.lengths import Thrift
from c128basic.music.arranging.plan import plan
from c128basic.music.arranging.voices import three_voices
from c128basic.music.importer import import_melody
from c128basic.music.score import Note, Piece
from tests.music.scores import TICK, heard, imported, midi_file, onsets_by_channel


@pytest.fixture
def score(tmp_path):
    def write(data, name="tune.mid"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


def trio(beats, lengths):
    """Three independent voices over PLAY's whole range, with rests and late entries."""
    chance = random.Random(beats)
    tracks = [[], [], []]
    for channel, track in enumerate(tracks):
        now = channel
        while now < beats:
            length = chance.choice(lengths)
            if not track or chance.random() < 0.9:
                track.append((now, length, chance.randint(11, 95), channel))
            now += length
    return tracks


def assert_in_time(written, played, video):
    origin = played[0][0][0]
    assert played.keys() == written.keys()
    for channel, notes in written.items():
        assert [pitch for _, pitch in played[channel]] == [pitch for _, pitch in notes]
        errors = [b - origin - a for (a, _), (b, _) in zip(notes, played[channel], strict=True)]
        assert max(map(abs, errors)) < 2 * TICK[video]


@pytest.mark.parametrize(
    ("beats", "lengths", "video"),
    [
        (400, (1 / 4, 1 / 3, 1 / 2, 3 / 4, 1, 5 / 4, 6), "ntsc"),
        (60, (1 / 4, 1 / 3, 1 / 2, 2), "pal"),
        (12, (1 / 16, 1 / 12, 1 / 8), "ntsc"),
    ],
    ids=["four minutes", "pal", "a chord on every other tick"],
)
def test_midi_to_basic_to_midi(score, tmp_path, beats, lengths, video):
    tempos = [
        mido.MetaMessage("set_tempo", tempo=tempo, time=time)
        for tempo, time in ((523_000, 0), (611_000, 4800))
    ]
    source = score(midi_file(tempos, *trio(beats, lengths)))
    program, result = str(tmp_path / "tune.bas"), tmp_path / "out.mid"
    pal = ["--pal"] * (video == "pal")
    assert main(["convert", str(source), program, *pal]) == 0
    assert main(["run", program, "--display", "text", "--wav", str(result), *pal]) == 0
    written, played = (onsets_by_channel(file.read_bytes()) for file in (source, result))
    assert_in_time(written, played, video)


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.floats(0, 0.5), st.floats(0, 1), st.integers(0, 127), st.integers(1, 4)),
        min_size=1,
        max_size=30,
    ),
    st.sampled_from(["ntsc", "pal"]),
)
def test_any_heap_of_notes_can_be_planned(heap, video):
    notes = sorted(Note(start, start + length, *rest) for start, length, *rest in heap)
    lines, _ = three_voices(Piece(notes))
    planned = plan(lines, video, Thrift(0, 6))
    assert planned.largest_move <= 1.51 * TICK[video]
    for voice, line in enumerate(lines, 1):
        steps = [step for step in planned.strokes if step.voice == voice]
        assert [step.pitch for step in steps if step.pitch] == [note.pitch for note in line]
        ends = [step.tick + step.length.ticks for step in steps]
        assert [step.tick for step in steps] == [0, *ends[:-1]]


def test_a_plain_tune_gets_a_plain_program(score):
    abc = b"X:1\nT:Gr\xfc\xdfe {x}\nL:1/4\nQ:1/4=120\nK:G\nGAB2|d/c/B/A/ F2|\n"
    listing, _ = imported(score(abc, "tune.abc"))
    assert listing.startswith("10 REM GRUSSE X\n")
    assert "R" not in listing.split('"M')[1]
    assert [note.pitch for note in heard(listing)] == [67, 69, 71, 74, 72, 71, 69, 66]


def test_of_five_notes_the_top_and_the_bass_stay(score):
    listing, remarks = imported(score(midi_file([(0, 1, p) for p in (40, 52, 60, 64, 72)])))
    assert {(note.voice, note.pitch) for note in heard(listing)} == {(1, 72), (2, 64), (3, 40)}
    assert "dropped 2 of 5 notes" in remarks[0]


def test_a_held_melody_is_not_cut_by_its_accompaniment(score):
    chords = [(beat, 1, pitch) for beat in (0, 1) for pitch in (48, 55, 60)]
    listing, _ = imported(score(midi_file([(0, 2, 76), *chords])))
    (top,) = [note for note in heard(listing) if note.pitch == 76]
    assert top.end - top.start > 0.8


@pytest.mark.parametrize(
    ("pitches", "played", "remark"),
    [
        ([60, 62, 64, 65, 108], [60, 62, 64, 65, 84], "transposed 1 note of voice 1 by octaves"),
        ([93, 96, 100], [81, 84, 88], "transposed voice 1 down 1 octave"),
    ],
)
def test_notes_out_of_range(score, pitches, played, remark):
    listing, remarks = imported(score(midi_file([(at, 1, p) for at, p in enumerate(pitches)])))
    assert [note.pitch for note in heard(listing)] == played
    assert remark in remarks[0]


def test_a_piece_too_large_for_memory_is_cut_and_says_so(score, tmp_path, capsys):
    abc = b"X:1\nL:1/4\nK:C\n" + b"[^C,^G^d'] [^D,,^A^f']/ " * 1500
    assert main(["convert", str(score(abc, "big.abc")), str(tmp_path / "big.prg")]) == 0
    assert "of 9000 notes: the program is full" in capsys.readouterr().err
    assert 55_000 < (tmp_path / "big.prg").stat().st_size < 58_109


def melody_pitches(melody):
    return [note.pitch for note in heard(f'1 TEMPO {melody.tempo}:PLAY "{melody.tune}M"')]


def test_the_melody_is_the_top_of_the_highest_busy_part(score):
    bass = [(beat, 1, 40) for beat in range(12)]
    tune = [
        (beat * 2, 2, pitch + third) for beat, pitch in enumerate(range(60, 66)) for third in (0, 4)
    ]
    melody = import_melody(score(midi_file(bass, tune, [(3, 1, 90)])))
    assert melody_pitches(melody) == list(range(64, 70))
    assert melody.remarks[0] == "dropped 19 notes of accompaniment"


def test_a_track_named_melody_wins(score):
    named = [mido.MetaMessage("track_name", name="Melody"), (0, 1, 50), (1, 1, 52)]
    assert melody_pitches(import_melody(score(midi_file([(0, 2, 80)], named)))) == [50, 52]


def test_a_long_melody_ends_with_a_phrase(score):
    melody = import_melody(score(b"X:1\nK:C\n" + b"CDEF GABc|BAGF E4|" * 50, "long.abc"))
    pitches = melody_pitches(melody)
    assert 170 < len(melody.tune) <= 255
    assert len(pitches) % 13 == 0
    assert any(f"kept the first {len(pitches)} of 650 notes" in text for text in melody.remarks)


@pytest.mark.parametrize("text", ["CDM\nTEMPO 8\nEFM", "TEMPO 30\nTEMPO 9\nCD#\nE.\nF"])
def test_a_song_plays_as_its_tune_file_does(score, text):
    path = score(text.encode(), "t.tune")
    melody = import_melody(path)
    song = heard(f'1 TEMPO {melody.tempo}:PLAY "{melody.tune}M"')
    for one, other in zip(song, heard(imported(path)[0]), strict=True):
        assert one.pitch == other.pitch
        assert one.end - one.start == pytest.approx(other.end - other.start, rel=0.1)


def test_a_song_tells_of_voices_whose_lengths_differ(score):
    (remark,) = import_melody(score(b"1: C D\n2: E", "t.tune")).remarks
    assert remark.startswith("line 2, column 4: warning: voice 2 lasts 1 quarter note")
