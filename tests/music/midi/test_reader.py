import contextlib

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c128basic.errors import InputError
from c128basic.music.midi.reader import read_midi
from tests.music.scores import midi_file

TUNE = [(0, 1, 60), (1, 1, 62), (2, 2, 64)]
FILE = midi_file(TUNE)


def timed(data):
    return [(round(n.start, 4), round(n.end, 4), n.pitch) for n in read_midi(data, "t").notes]


def with_track(events):
    track = bytes.fromhex(events)
    return FILE[:18] + len(track).to_bytes(4) + track


def test_a_tempo_change_in_one_track_moves_all():
    conductor = [
        mido.MetaMessage("track_name", name="Air"),
        mido.MetaMessage("set_tempo", tempo=1_000_000, time=480),
    ]
    data = midi_file(conductor, TUNE)
    assert timed(data) == [(0, 0.5, 60), (0.5, 1.5, 62), (1.5, 3.5, 64)]
    assert read_midi(data, "t").title == "Air"


def test_velocity_zero_ends_a_note_and_so_does_the_end_of_the_track():
    messages = [
        mido.Message("note_on", note=60),
        mido.Message("note_on", note=67),
        mido.Message("note_on", note=60, velocity=0, time=480),
        mido.MetaMessage("end_of_track", time=960),
    ]
    assert timed(midi_file(messages)) == [(0, 0.5, 60), (0, 1, 67)]


def test_all_notes_off_ends_those_of_its_channel():
    messages = [mido.Message("note_on", note=60), (0, 2, 67, 1)]
    off = mido.Message("control_change", control=123, time=480)
    assert timed(midi_file([*messages, off])) == [(0, 0.5, 60), (0, 1, 67)]


def test_the_parts_of_one_track_are_in_the_order_of_channels_and_named_by_instrument():
    title = mido.MetaMessage("track_name", name="Air")
    programs = [mido.Message("program_change", channel=at, program=73 - 40 * at) for at in (0, 1)]
    data = midi_file([title, *programs, (0, 1, 36, 9), (0, 2, 40, 1), (0, 3, 72)], form=0)
    assert read_midi(data, "t").part_names == {1: "pipe", 2: "bass", 3: "drums"}


def test_smpte_time():
    assert timed(midi_file(TUNE, division=-25 * 256 + 40))[1] == (0.48, 0.96, 62)


def test_the_tracks_of_format_2_follow_one_another():
    assert [start for start, _, _ in timed(midi_file(TUNE, TUNE, form=2))] == [0, 0.5, 1, 2, 2.5, 3]


def test_drums_are_kept_and_bends_are_reported():
    piece = read_midi(midi_file([*TUNE, (0, 1, 36, 9), mido.Message("pitchwheel", pitch=9)]), "t")
    assert [note.pitch for note in piece.notes if note.is_drum] == [36]
    assert sorted(piece.remarks) == ["dropped 1 pitch bend"]


@pytest.mark.parametrize(
    "data",
    [
        b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + FILE,
        FILE + b"\x1a" * 40,
        FILE[:14] + b"XFIH\0\0\0\2ab" + FILE[14:],
        midi_file([mido.MetaMessage("key_signature", key="C"), *TUNE]).replace(
            b"\x59\x02\0\0", b"\x59\x02\x10\xff"
        ),
    ],
    ids=["riff", "padding", "foreign chunk", "impossible key"],
)
def test_files_as_sequencers_leave_them(data):
    assert timed(data) == timed(FILE)


@pytest.mark.parametrize(
    "between",
    ["00 f0 03 7e 7f f7", "00 f7 01 fa", "00 ff 54 05 ff ff ff ff ff", "00 ff 58 01 04"],
    ids=["sysex", "escape", "impossible offset", "short meter"],
)
def test_running_status_outlasts_events_that_are_not_read(between):
    data = with_track(f"00 90 3c 40 {between} 83 60 3c 00 00 ff 2f 00 1a 1a")
    assert timed(data) == [(0, 0.5, 60)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<html>", "t: byte 0: not a MIDI file"),
        (FILE[:10], "t: byte 10: the file ends inside its header"),
        (FILE[:12] + b"\0\0" + FILE[14:], "t: byte 12: the header gives time no unit"),
        (FILE[:30], "t: byte 30: the file is cut off in track 1 of 1"),
        (FILE[:14] + b"\xff" * 30, "t: byte 14: track 1 should start here"),
        (with_track("00 3c 40"), "t: byte 23: track 1 is damaged: an event has no status"),
        (with_track("00 90 3c"), "t: byte 23: track 1 is damaged: an event is cut short"),
        (with_track("00 90 3c 90"), "t: byte 25: track 1 is damaged: a data byte"),
        (FILE[:23] + b"\xf4" + FILE[24:], "t: byte 23: track 1 is damaged: undefined status byte"),
    ],
)
def test_damage_gets_its_place_and_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_midi(data, "t")


@given(st.integers(0, len(FILE) - 1), st.binary(min_size=1, max_size=4))
def test_any_damage_reads_or_is_refused(at, junk):
    with contextlib.suppress(InputError):
        notes = read_midi(FILE[:at] + junk + FILE[at + len(junk) :], "t").notes
        assert all(0 <= note.start <= note.end for note in notes)
