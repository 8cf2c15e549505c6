"""Every kind of music, through every command that takes it."""

import os
import sys
from pathlib import Path

import mido
import pytest

from c128basic.cli.main import main
from c128basic.music.tunes import performance
from tests.music.scores import heard, midi_file, onsets_by_channel

SUFFIXES = ["tune", "txt", "abc", "mid", "musicxml", "mxl"]
PITCHES = [60, 62, 64, 67]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=SUFFIXES)
def music(request, in_empty_folder):
    name = f"air.{request.param}"
    for each in ("air.tune", "air.txt"):
        Path(each).write_text("TITLE Up We Go\nTEMPO 12\n1: O4 Q C D E G\n")
    if not Path(name).exists():
        assert main(["play", "air.tune", "-o", name]) == 0
    return name


def midi_pitches(name):
    return [pitch for _, pitch in onsets_by_channel(Path(name).read_bytes())[0]]


def test_play(music):
    assert main(["play", music, "-o", "out.mid"]) == 0
    assert midi_pitches("out.mid") == PITCHES


def test_convert(music):
    assert main(["convert", music, "out.bas"]) == 0
    assert Path("out.bas").read_text().startswith("10 rem up we go\n")
    assert [note.pitch for note in heard(Path("out.bas").read_text())] == PITCHES


def test_convert_to_a_disk(music):
    assert main(["convert", music, "air.prg"]) == 0
    assert main(["convert", "air.prg" if music.endswith("txt") else music, "air.d64"]) == 0
    assert main(["run", "air.d64", "--display", "text", "--wav", "out.mid"]) == 0
    assert midi_pitches("out.mid") == PITCHES


def test_song_add(music):
    assert main(["song", "add", "book.bas", "--from", music, "--clue", "?"]) == 0
    assert main(["play", "book.bas", "--song", "up we go", "-o", "out.mid"]) == 0
    assert midi_pitches("out.mid") == PITCHES


@pytest.mark.parametrize("track", ["Title", "Untitled", "Track 1", "reel.mid"])
def test_a_placeholder_is_no_title_for_a_song(track, capsys):
    data = midi_file([mido.MetaMessage("track_name", name=track), (0, 1, 60)])
    for name in ("my reel.mid", "untitled.mid"):
        Path(name).write_bytes(data)
    assert main(["song", "add", "book.bas", "--from", "my reel.mid", "--clue", "?"]) == 0
    assert "added MY REEL" in capsys.readouterr().out
    assert main(["song", "add", "book.bas", "--from", "untitled.mid", "--clue", "?"]) == 2
    assert "untitled.mid needs a --title" in capsys.readouterr().err


def test_the_options_reach_the_import():
    Path("t.abc").write_text('X:1\nL:1/4\nK:C\nV:1\n"C"C4|\nV:2\nE4|\n')
    options = "--bpm 240 --transpose -2 --tracks 1 --instruments organ --chords"
    assert main(["convert", "t.abc", "out.bas", *options.split()]) == 0
    notes = heard(Path("out.bas").read_text())
    assert sorted(note.pitch for note in notes) == [46, 58, 62]
    assert notes[0].end - notes[0].start == pytest.approx(1, abs=0.04)
    assert "v1t7" in Path("out.bas").read_text()


@pytest.mark.parametrize(
    ("options", "pitches"),
    [
        ("", [60, 62, 60, 64, 65, 60, 62, 60, 64]),
        ("--no-jumps", [60, 62, 60, 64, 65]),
        ("--no-repeats", [60, 64, 65, 60, 64]),
        ("--no-repeats --no-jumps", [60, 64, 65]),
    ],
)
def test_repeats_and_jumps_can_be_left_out(options, pitches):
    Path("t.abc").write_text("X:1\nK:C\n|: C |1 D :|2 E !fine!|| F !D.C.!|]\n")
    assert main(["convert", "t.abc", "out.bas", *options.split()]) == 0
    assert [note.pitch for note in heard(Path("out.bas").read_text())] == pitches


def test_a_midi_file_has_no_repeats_to_leave_out(capsys):
    Path("t.mid").write_bytes(midi_file([(0, 1, 60)]))
    assert main(["convert", "t.mid", "out.bas", "--no-repeats"]) == 2
    assert "t.mid: a MIDI file has no repeats" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("play t.tune --no-jumps -o out.wav", "--no-jumps is for ABC, MIDI and MusicXML"),
        ("play t.tune --bpm 90 -o out.wav", "--bpm is for ABC, MIDI and MusicXML"),
        ("play CDE --chords -o out.wav", "--chords is for importing"),
        ("play CDE --stereo -o out.sid", "--stereo and --pan are for"),
        ("play CDE --loop -o out.mid", "--loop is for"),
        ("play t.abc -o t.abc", "the output would replace the input"),
        ("play t.abc -o out.wav", "t.abc:3:3: '}' means nothing here"),
        ("convert t.abc out.bas", "t.abc:3:3: '}' means nothing here"),
        ("song add book.bas --clue ? --from t.abc", "t.abc:3:3: '}' means nothing here"),
    ],
)
def test_a_refusal_writes_nothing(arguments, words, capsys):
    Path("t.tune").write_text("CDE")
    Path("t.abc").write_text("X:1\nK:C\nCD}\n")
    assert main(arguments.split()) == 2
    assert words in capsys.readouterr().err
    assert sorted(os.listdir()) == ["t.abc", "t.tune"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("play t.tune -o out.wav", "ends at 4 GB"),
        ("play t.tune -o out.flac --loop", "ends at an hour"),
        ("play t.tune -o out.abc", "ends at an hour"),
        ("play t.tune -o out.png", "ends at 12 hours"),
        ("convert t.tune out.sid", "ends at an hour"),
        ("convert t.tune out.bas", "too long for a C128's memory"),
    ],
)
def test_what_is_too_long_is_refused_before_it_is_played(arguments, words, capsys, monkeypatch):
    monkeypatch.setattr(performance, "Player", None)
    Path("t.tune").write_text("TEMPO 1\n" + "WCDEFGAB\n" * 10_000)
    assert main(arguments.split()) == 2
    assert words in capsys.readouterr().err


def test_a_closed_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main(["play", "-", "-o", "out.wav"]) == 2
    assert "standard input is closed" in capsys.readouterr().err


def test_convert_does_not_replace_a_score_with_its_own_import(capsys):
    Path("t.abc").write_text(text := 'X:1\nK:C\n"Am"CDE')
    assert main(["convert", "t.abc", "t.abc", "--force"]) == 2
    assert "would replace the input" in capsys.readouterr().err
    assert Path("t.abc").read_text() == text


@pytest.mark.parametrize(("name", "cause"), [("a.sid", "a .sid file"), ("a.wav", "recorded sound")])
def test_our_own_files_that_hold_no_notes_are_named(name, cause, capsys):
    assert main(["play", "C", "-o", name]) == 0
    assert main(["play", name, "-o", "out.mid"]) == 2
    assert f"{name}: this is {cause}" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["check", "t.tune"], ["convert", "t.tune", "t.wav"]])
def test_other_commands_point_to_play(command, capsys):
    Path("t.tune").write_text("1: C | D")
    assert main(command) == 2
    assert "`c128basic play" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["my.tune", "my.play", "my.xml", "my.abc"])
@pytest.mark.parametrize("form", ["game.bas", "game.prg"])
def test_a_program_may_be_named_like_music(name, form):
    Path("game.bas").write_text("; a comment\n10 print 1\n")
    assert main(["convert", "game.bas", "game.prg"]) == 0
    Path(name).write_bytes(Path(form).read_bytes())
    assert main(["check", name]) == main(["convert", name, "out.prg"]) == 0
    assert Path("out.prg").read_bytes() == Path("game.prg").read_bytes()
