"""The player runs on py65, so that our own 6502 does not judge it."""

import random
import shutil
import struct
import subprocess

import pytest
from py65.devices.mpu6502 import MPU
from py65.memory import ObservableMemory

from c128basic.cli.main import main
from c128basic.clock import FRAME_CYCLES
from c128basic.errors import InputError
from c128basic.music.audio.render import play_writes
from c128basic.music.psid.writer import psid_bytes
from c128basic.music.style import Style
from c128basic.music.transcriber import Transcriber
from tests.music.scores import TICK
from tests.synth.listening import notes, read_wav

FRAME = FRAME_CYCLES["ntsc"]
RETURN_ADDRESS = 0x0400


def played(data, frames):
    """The writes of a PSID file in so many frames, each at the start of its frame."""
    offset, _, init, play = struct.unpack_from(">4H", data, 6)
    memory, writes, now = ObservableMemory(), [], 0
    memory.write(int.from_bytes(data[offset : offset + 2], "little"), data[offset + 2 :])
    memory.subscribe_to_write(
        range(0xD400, 0xD420), lambda address, value: writes.append((now, address & 31, value))
    )
    cpu = MPU(memory)
    for frame, address in enumerate([init] + [play] * frames, -1):
        now, began = frame * FRAME, cpu.processorCycles
        cpu.stPushWord(RETURN_ADDRESS - 1)
        cpu.pc = address
        while cpu.pc != RETURN_ADDRESS:
            cpu.step()
            assert cpu.processorCycles - began < FRAME
    return writes


def transcribed(writes):
    """Voice, pitch, and the frames of the start and the end, counted from the first note."""
    transcriber = Transcriber("ntsc")
    transcriber.feed(writes)
    found = transcriber.finish(writes[-1][0])
    return sorted(
        (note.voice, *(round((at - found[0].start) / TICK["ntsc"]) for at in note[:2]), note.pitch)
        for note in found
    )


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sid_file(*arguments):
    assert main([*arguments, "out.sid"]) == 0
    with open("out.sid", "rb") as file:
        return file.read()


def test_five_minutes_keep_every_note_in_its_frame():
    chance = random.Random(1)
    text = "I" + "".join(f"V{at % 3 + 1}{chance.choice('CDEFGAB')}" for at in range(2850))
    writes = play_writes(text, tempo=8)
    frames = writes[-1][0] // FRAME
    assert frames * TICK["ntsc"] > 300
    data = psid_bytes(writes, 0, Style(), "t")
    assert transcribed(played(data, frames + 2)) == transcribed(writes)


def test_the_header_has_the_tags_the_clock_and_the_chip():
    tags = ["--title", "Für Elise\n" + "!" * 40, "--author", "Dvořák"]
    data = sid_file("play", "C", "--pal", "--chip", "6581", *tags, "-o")
    assert data.startswith(b"PSID\0\2")
    title, author, _, flags = struct.unpack_from(">32s32s32sH", data, 22)
    assert (title, author.rstrip(b"\0")) == (b"F\xfcr Elise " + b"!" * 21 + b"\0", b"Dvor\xe1k")
    assert flags == 0x14


def test_it_ends_with_every_gate_closed(tmp_path):
    (tmp_path / "tone.bas").write_text("1 POKE 54273,20:POKE 54276,33:SLEEP 1\n")
    writes = played(sid_file("run", "tone.bas", "--display", "text", "--wav"), 1000)
    assert [value for _, register, value in writes if register == 4][-2:] == [33, 32]
    assert writes[-1][0] < 70 * FRAME


def test_a_loop_keeps_the_beat_and_its_last_rest():
    found = transcribed(played(sid_file("play", "QC D R", "--loop", "-o"), 3 * 57))
    assert [start for _, start, _, _ in found] == [0, 19, 57, 76, 114, 133]


def test_one_voice_alone():
    found = transcribed(played(sid_file("play", "V1C V2E V3G", "--voice", "2", "-o"), 30))
    assert found == [(2, 0, 19, 64)]


def test_what_the_player_cannot_do_is_refused():
    samples = [(cycle, 24, cycle // 100 % 16) for cycle in range(0, 3 * FRAME, 100)]
    with pytest.raises(InputError, match="as sampled sound does"):
        psid_bytes(samples, 0, Style(), "t")
    chance = random.Random(1)
    noise = [(at * 1000, chance.randrange(24), chance.randrange(256)) for at in range(30_000)]
    with pytest.raises(InputError, match="a .sid file holds 50,880"):
        psid_bytes(noise, 0, Style(), "t")


@pytest.mark.skipif(not shutil.which("sidplayfp"), reason="sidplayfp is not installed")
@pytest.mark.parametrize("video", [[], ["--pal"]])
def test_sidplayfp_plays_it_like_our_wav(video, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("ours.wav", "tune.sid"):
        assert main(["play", "T2 O4 HR QA IR O5 HC IR QE", *video, "-o", name]) == 0
    command = ["sidplayfp", "-q", "-m", "-t4", "-wtheirs.wav", "tune.sid"]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    ours, theirs = (notes(*read_wav(name))[-3:] for name in ("ours.wav", "theirs.wav"))
    for (start, length, hertz), other in zip(ours, theirs, strict=True):
        assert (other[0] - theirs[0][0], other[1]) == pytest.approx(
            (start - ours[0][0], length), abs=0.02
        )
        assert other[2] == pytest.approx(hertz, rel=0.001)
