"""The synthesizer against reSIDfp, on the writes that the real ROMs made."""

import numpy as np
import pytest

from c128basic.chips.sid.chip import CHIPS
from c128basic.music.tunes.performance import perform
from c128basic.music.tunes.reader import read_tune_text
from c128basic.synth.filters.mos6581 import Filter6581
from c128basic.synth.synthesizer import Synthesizer
from tests.synth import timbre

PITCHED, MIXED, NOISY = 0.5, 1.5, 2.0  # dB
LOUDEST = ((1, 30), (3, 8), (5, 0), (6, 0xF0), (4, 0x41))  # a square wave


def distance(writes, video, end, chip="8580"):
    synthesizer = Synthesizer(video, timbre.RATE, chip)
    synthesizer.add(writes)
    ours = synthesizer.render(synthesizer.timeline.sample_at(end)).astype(float)
    cents, _, decibels = timbre.compare(timbre.reference(writes, video, end, chip), ours)
    return cents, decibels


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("envelope-0-piano", PITCHED),
        ("envelope-1-accordion", PITCHED),
        ("envelope-4-flute", PITCHED),
        ("envelope-7-organ", PITCHED),
        ("chromatic-scale-in-sharps", PITCHED),
        ("pal-chromatic-scale", PITCHED),
        ("envelope-3-drum", NOISY),
        ("chord-on-three-voices", MIXED),
        ("filter-on-and-off", MIXED),
        ("filter-low-band-and-high-pass", MIXED),
        ("poke-sync-and-filter", MIXED),
        ("envelope-waveforms-and-ring-modulation", MIXED),
        ("bell", MIXED),
    ],
)
def test_8580(name, limit):
    cents, decibels = distance(*timbre.recorded(name))
    assert decibels <= limit
    assert abs(cents) <= 1


@pytest.mark.parametrize("name", ["envelope-7-organ", "bell-leaves-the-volume-at-5"])
def test_6581(name):
    assert distance(*timbre.recorded(name), chip="6581")[1] <= PITCHED


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("control", [0x31, 0x51, 0x61, 0x71])
def test_combined_waveforms(control, chip):
    settings = [(6, 0xF0), (3, 4), (1, 12), (4, 8), (4, control)]
    writes = [(20 * place, *setting) for place, setting in enumerate(settings)]
    assert distance(writes, "ntsc", 400_000, chip)[1] <= MIXED


@pytest.mark.parametrize(("control", "pitch"), [(0x51, 190), (0x61, 110), (0x71, 70)])
def test_the_6581s_combined_waveforms_are_rough_at_a_high_pitch(control, pitch):
    settings = [(6, 0xF0), (3, 1), (1, pitch), (4, 8), (4, control)]
    writes = [(20 * place, *setting) for place, setting in enumerate(settings)]
    assert distance(writes, "ntsc", 400_000, "6581")[1] <= MIXED


def filtered(settings, notes):
    """The writes of a tune, as far apart as reSIDfp is given them, and the cycle of its end."""
    writes, now = [], 0
    for written, _ in perform(read_tune_text(f"FILTER {settings}\n{notes}", "t"), "ntsc"):
        for cycle, register, value in written:
            now = max(now + timbre.WRITE_CYCLES, cycle)
            writes.append((now, register, value))
    return writes, "ntsc", now + 50_000


@pytest.mark.parametrize("kind", ["1,0,0", "0,1,0", "0,0,1"], ids=["low", "band", "high"])
def test_the_6581s_filter_across_its_range(kind):
    distances = [
        distance(*filtered(f"{cutoff},{kind},{resonance}", notes), "6581")[1]
        for cutoff, resonance, notes in (
            (120, 0, "X1T7 IR O3QA"),
            (400, 0, "X1T6 IR O4QC"),
            (650, 10, "X1T5 IR O3QE"),
            (1000, 0, "V2X1T5 V1X1T7 IRM O4QC V2G"),
            (1800, 15, "X1T0 IR O5QD"),
        )
    ]
    assert np.mean(distances) <= MIXED
    assert max(distances) <= NOISY


@pytest.mark.parametrize(
    ("settings", "notes"),
    [
        ("0,1,0,0,15", "X1T2 O3 IR QG O5E"),  # the filter locks on to the tone
        ("1023,0,1,0,0", "V2X1T7 V1X1T4 IRM O5HE V2F"),  # the tones distort each other
        ("450,1,0,1,8", "X1T6 IR O3QC"),
    ],
)
def test_the_6581s_filter_distorts_as_the_chip_does(settings, notes):
    assert distance(*filtered(settings, notes), "6581")[1] <= NOISY


@pytest.mark.parametrize("rate", [8000, timbre.RATE, 192_000])
@pytest.mark.parametrize("mode", [0x1F, 0x2F, 0x4F])
def test_the_6581s_filter_stays_stable_at_its_loudest_and_rings_out(mode, rate):
    chord = [(0, voice + at, value) for voice in (0, 7, 14) for at, value in LOUDEST]
    sweep = [(step * 1000, 22, step) for step in range(256)]
    silence = [(256_000, 22, 100), *((256_000, control, 0x40) for control in (4, 11, 18))]
    synthesizer = Synthesizer("ntsc", rate, "6581")
    synthesizer.add([(0, 23, 0xF7), (0, 24, mode), *chord, *sweep, *silence])
    samples = synthesizer.render(rate // 2)
    assert abs(np.diff(samples[-rate // 10 :])).max() < 1e-3


@pytest.mark.parametrize("rate", [40_000, timbre.RATE])
@pytest.mark.parametrize("cutoff", [0, 280, 520, 800, 2047])
def test_the_6581s_filter_rings_out_after_the_roughest_input_of_three_voices(cutoff, rate):
    rough = np.random.default_rng(1).choice([-0.75, 6.3], 2000)
    signal = np.concatenate((np.tile([-0.75, 6.3], 500), rough, np.full(2500, 2.1)))
    output = Filter6581(rate).run(signal.astype(np.float32), cutoff, 0, 0x70, 3)
    assert np.ptp(output[-200:]) < 1e-3


def test_the_6581s_envelope_drops_back_halfway_up():
    """Its converter's top bit is too weak. A pulse that is held high shows the envelope alone."""
    writes = [(20, 24, 15), (40, 5, 0xA0), (60, 6, 0xF0), (80, 4, 0x48), (100_000, 4, 0x49)]
    synthesizer = Synthesizer("ntsc", timbre.RATE, "6581")
    synthesizer.add(writes)
    drops = [
        np.diff(signal[5000:]).argmin()
        for signal in (
            synthesizer.render(25_000),
            timbre.reference(writes, "ntsc", 580_000, "6581"),
        )
    ]
    assert abs(drops[0] - drops[1]) < 100  # a step takes 86 samples
