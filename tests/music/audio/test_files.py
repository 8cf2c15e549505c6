"""Tags, stereo and loops."""

import struct
from pathlib import Path

import numpy as np
import pytest
import soundfile

from c128basic.cli.main import main
from tests.synth.listening import TICK, pitch


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def recorded(*arguments):
    assert main(["play", *arguments, "-o", "out.wav"]) == 0
    return soundfile.read("out.wav")


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_the_tags_come_from_the_tune_or_from_options(suffix):
    Path("t.tune").write_text("TITLE Air\nAUTHOR: Anon\nC")
    assert main(["play", "t.tune", "--author", "Dvořák", "-o", f"out.{suffix}"]) == 0
    with soundfile.SoundFile(f"out.{suffix}") as file:
        assert (file.title, file.artist) == ("Air", "Dvořák")


def test_each_voice_is_where_it_was_placed():
    samples, rate = recorded("T2O4HA V2T2O5A", "--pan", "left,100,50")
    assert [pitch(side, rate) for side in samples.T] == pytest.approx([440, 880], abs=1)


def test_a_voice_is_equally_loud_in_any_place():
    power = [(recorded("T2HA", "--pan", f"{at},0,0")[0] ** 2).sum() for at in (0, 30, 50)]
    assert power == pytest.approx([power[0]] * 3, rel=0.01)


@pytest.mark.parametrize("options", [[], ["--stereo"], ["--chip", "6581"]])
def test_a_loop_is_one_turn_long_and_has_no_seam(options):
    Path("t.tune").write_text("ENVELOPE 1,4,0,15,11,0\nT1 O3 QC E G R")
    samples, rate = recorded("t.tune", "--loop", *options)
    assert len(samples) == pytest.approx(4 * 19 * TICK * rate, abs=1)
    assert abs(samples[:100]).max() > 0.01  # the last note rings on into the first
    assert abs(samples[0] - samples[-1]).max() <= 1.5 * abs(np.diff(samples[-200:], axis=0)).max()


def test_a_wav_tells_samplers_to_loop():
    samples, _ = recorded("C", "--loop")
    chunk = Path("out.wav").read_bytes().rpartition(b"smpl")[2]
    assert struct.unpack_from("<2I", chunk, 48) == (0, len(samples) - 1)


def test_a_score_loops_in_whole_bars():
    Path("t.abc").write_text("X:1\nM:3/4\nL:1/4\nQ:1/4=120\nK:C\nG|c2z|z2|")
    samples, rate = recorded("t.abc", "--loop")
    assert len(samples) / rate == pytest.approx(1.5, abs=0.02)


def test_an_mp3_tag_is_marked_as_the_unicode_that_it_is():
    assert main(["play", "C", "--title", "Žal", "-o", "out.mp3"]) == 0
    assert b"TIT2\0\0\0\x09\0\0\1" + "Žal".encode("utf-16") in Path("out.mp3").read_bytes()
