import contextlib
import cProfile
import pstats
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c128basic.errors import InputError
from c128basic.music.abc.reader import read_abc
from c128basic.music.written.route import Route

NAMES = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]


def read(music, key="C", header=""):
    """A unit lasts one second."""
    return read_abc(f"X:1\nM:4/4\nL:1/4\nQ:1/4=60\n{header}K:{key}\n{music}\n", "t.abc")


def names(piece):
    """Octave 4 goes without saying."""
    spelt = (f"{NAMES[note.pitch % 12]}{note.pitch // 12 - 1}" for note in piece.notes)
    return " ".join(name.removesuffix("4") for name in spelt)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("C", "C D E F G A B"),
        ("D", "C# D E F# G A B"),
        ("Bb", "C D D# F G A A#"),
        ("F#m", "C# D E F# G# A B"),
        ("G minor", "C D D# F G A A#"),
        ("ADor", "C D E F# G A B"),
        ("A Mixolydian", "C# D E F# G A B"),
        ("Ephr", "C D E F G A B"),
        ("Clyd", "C D E F# G A B"),
        ("Eloc", "C D E F G A A#"),
        ("C#", "C# D# F F# G# A# C5"),
        ("D Phr ^f", "C D D# F# G A A#"),
        ("D exp _b", "C D E F G A A#"),
        ("HP", "C# D E F# G A B"),
        ("none", "C D E F G A B"),
        ("G clef=bass", "C D E F# G A B"),
        ("F treble-8", "C3 D3 E3 F3 G3 A3 A#3"),
        ("C transpose=2", "D E F# G A B C#5"),
    ],
)
def test_keys_and_modes(key, expected):
    assert names(read("CDEFGAB", key)) == expected


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("C, C c c'", "C3 C C5 C6"),
        ("^F F f =F F | ^F | F", "F# F# F#5 F F F# F"),
        ("%%propagate-accidentals octave\n^F F f", "F# F# F5"),
        ("^^C __E", "D D"),
        ("^F- | F F", "F# F"),
        ("F [K:G] F\nK:F\nB [K:clef=bass] B", "F F# A# A#"),
        ('"Am"~A !trill!B {cd}(.C uD) +fermata+E y % F\nw: la la', "A B C D E"),
        ("[CEG] +CE+ +f+D", "C E G C E D"),
        ("C |: D :| E", "C D D E"),
        ("C :| D :|", "C C D D"),
        ("C :: D :|", "C C D D"),
        ("C || D :|", "C D C D"),
        ("P:A\nC ||\nP:B\nD :|", "C D C D"),
        ('|: C | D :"^Segno"[|]|]', "C D C D"),
        ("C |=20\nD =\nE |", "C D E"),
        ("|: C || D :|", "C D C D"),
        ("|: C |1 D :|2 E || F", "C D C E F"),
        ("C |[1 D :|\n[2 E |] F |1 G :|2 A |]", "C D C E F G F A"),
        ("|: C [1,3 D :| [2 E :| [4 F ||", "C D C E C D C F"),
        ("|: C [1-2 D :| [3 E ||", "C D C D C E"),
        ("|: C |1 D :| E", "C D C E"),
        ("|: C |1 D :|2 E |: F :|", "C D C E F F"),
        ("C !fine!D || E !D.C.!F |]", "C D E F C D"),
        ('|: C "^Fine"D :: E "_D.C. al Fine"F :|', "C D C D E F E F C D C D"),
        ('C | D |] "D.C."', "C D C D"),
        ('C "S"| D | "  D.S."E |]', "C D E D E"),
        ("C | !segno!D | !fine!E | !D.S.!F |]", "C D E F D E"),
        ('C | SD !coda!| E "D.S. al Coda"|| !coda!F |]', "C D E D F"),
        ('|: C |1 D :|2 "fine"E || F !dacapo!|| G !dacapo!|]', "C D C E F C D C E G C D C E"),
        ('C "a fine tune"D | !segno!E !fine!| F', "C D E F"),
        ("V:1\nC !fine!| D !D.C.!|]\nV:2\nE | F |]", "C E D F C E"),
        ("V:1\nC | D !D.C.!|]\nV:2\nE | F !D.C.!|]", "C E D F C E D F"),
        ("C \\\nD ! E $ F", "C D E F"),
        ('C D E HF|| G A B "D.C."c|]', "C D E F G A B C5 C D E F"),
        ("C #D ;E ?F @G|", "C D E F G"),
        ("%%MIDI transpose -2\nD E ^F G", "C D E F"),
        ("C | D\n :| E", "C D C D E"),
        ("|: C |] |: D :|", "C C D D"),
        ("|: |: C :|", "C C"),
        ('|: C |["1" D :|["2." E ||["Coda" F |["4"GB]', "C D C E F G B"),
        ('C !fine!| D "DC al Fine"|]', "C D C"),
        ("C\nP:Fine\nD | E\nP:D.C.\nF |]", "C D E F C D"),
        ("|: C |\\\n1 D :|2 E", "C D C E"),
        ("|: C | D [|]:| E", "C D C D E"),
        ("C :| D ||\n: E :|", "C C D E E"),
    ],
)
def test_pitches_in_playing_order(music, expected):
    assert names(read(music)) == expected


@pytest.mark.parametrize(
    ("music", "times"),
    [
        ("C2 C/ C3/2 C// C/4", [0, 2, 2.5, 4, 4.25, 4.5]),
        ("C>C C<C C>>C", [0, 1.5, 2, 2.5, 4, 5.75, 6]),
        ("(3CCC C", [0, 2 / 3, 4 / 3, 2, 3]),
        ("(3:2:2C2C C", [0, 4 / 3, 2, 3]),
        ("[M:6/8] (2CC C", [0, 1.5, 3, 4]),
        ("G A (1:2:1B|c4", [0, 1, 2, 4, 8]),
        ("C\n2 D3\n/2\n[E\nG]\n2 F", [0, 2, 3.5, 3.5, 5.5, 6.5]),
        ("C>.C", [0, 1.5, 1.75]),
        ("C-C-|C C", [0, 3, 4]),
        ("C-D", [0, 1, 2]),
        (".C-.C", [0, 1, 1.5]),
        (".[C-E-][CE]", [0, 0, 1, 1, 2]),
        ("C-.C", [0, 1.5]),
        ("C z2 x C Z2 C", [0, 4, 13, 14]),
        ("[C2E2]2 [CE]>C", [0, 0, 4, 4, 5.5, 6]),
        ("[C-E][CG]", [0, 0, 1, 2]),
        ("C [L:1/8] C [Q:1/4=120] C", [0, 1, 1.5, 1.75]),
        ("C2 !fine!| z [Q:1/4=120] D2 !D.C.!|", [0, 3, 4, 6]),
        ("C2 D2 & E4 | F", [0, 0, 2, 4, 5]),
    ],
)
def test_onsets_and_end(music, times):
    notes = read(music).notes
    assert [*(note.start for note in notes), max(note.end for note in notes)] == pytest.approx(
        times
    )


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("M:4/4", 0.25),
        ("M:2/4", 0.125),
        ("M: FREI2/4", 0.125),
        ("M:C|\nQ:1/2=60", 0.25),
        ('M:6/8\nQ:"Lively" 3/8=100', 0.2),
        ("Q:240\nL:1/4", 0.25),
        ("Q:1/4 1/8=40", 0.5),
        ("Q:Allegro", 0.25),
    ],
)
def test_unit_length_and_tempo(header, seconds):
    assert read_abc(f"X:1\n{header}\nK:C\nC", "t").notes[0].end == pytest.approx(seconds)


def test_a_transposition_in_the_header_is_for_all_voices():
    assert names(read("V:1\nD E F G\nV:2\nz4 D", "D", "%%MIDI transpose -2\n")) == "C D E F C"


@pytest.mark.parametrize(
    ("text", "seconds", "remark"),
    [
        ("M:2/4\nL:1/16\nQ:80\nK:G\nGABc d2B2|", 1.5, "Q:80 names no beat"),
        ("M:4/4 L:1/4\nQ:1/4=100\nK:C\nCDEF|", 2.4, "line 2 has two fields; both were read"),
        ("L:1/4\nQ:60\nK:C\nC || D | E | F | G || A :|", 12, "goes back to the start"),
        ("L:1/4\nQ:60\nK:C\nC :| D || E :|", 5, "took a double bar for the |: of 1 repeat"),
        ("L:1/4\nQ:60\nK:C\nC [1 D :|[2 E :| F", 5, "ignored the :| that closes 1 last ending"),
        ("L:1/4\nQ:60\nK:C\n|: C |: D :|", 4, "took the next |: for the :| of 1 repeat"),
        ("L:1/4\nQ:60\nK:C\nC :: D |]", 3, "played 1 repeat once, as no :| closes it"),
        ("L:1/4\nQ:60\nK:C\nC- |1 C :|2 C |]", 4, "tied 1 note into a later ending"),
        ("L:1/4\nQ:60\nP:A\nK:C\nP:A\nC|\nP:B\nD|", 1, "the P: order leaves out part B"),
        ("M:2/4\nL:1/4\nQ:60\nK:C\nC|\nCDE|", 4, "1 bar longer than the meter, first in line 7"),
        ("L:1/4\nQ:60\nK:C\nC/4/", 0.125, "as if it were /8, first in line 5"),
        ("L:1/4\nQ:60\nK:C\n!8va(!C!8va)!", 1, "dropped 1 octave line"),
        ("L:1/4\nQ:60\nN see |AB|\nK:C\nC :]", 2, "1 colon with no bar line as a repeat"),
        ("L:1/4\nQ:60\nK:C\nC +CE+", 2, "read 1 chord between + signs"),
        ("L:1/4\nQ:60\nK:C\nC D !D.C.!|", 4, "followed 1 jump of D.C. or D.S."),
        ("L:1/4\nQ:60\nK:C\nC D\n2|", 3, "joined 1 symbol that a line break had cut in two"),
        ("L:1/4\nQ:60\nK:C\nC>D/", 1.5, "ignored 1 sign > or < between unequal notes"),
    ],
)
def test_what_programs_differ_on_gets_a_remark(text, seconds, remark):
    piece = read_abc(f"X:1\n{text}", "t")
    assert piece.notes[-1].end == pytest.approx(seconds)
    assert remark in "\n".join(piece.remarks)


@pytest.mark.parametrize(
    "music", ["|: C [1 D :|", "|: C [1 D :| [2 E :| [3 F |]", "|: C [1,3 D :| [2 E :|"]
)
def test_an_ending_with_a_turn_after_it_gets_no_remark(music):
    assert read(music).remarks == []


@pytest.mark.parametrize("music", ["|: C ::", "Z4 | C4 & E4 | C |", "C- |1 C :|2 D |]"])
def test_sound_notation_gets_no_remark(music):
    assert read(music).remarks == []


@pytest.mark.parametrize(
    ("music", "changes"),
    [
        ("C4 | [M:4/4] D4 |", []),
        ("|: C4 | [M:3/4] D3 :| E3 |", [(4, (3, 4)), (7, (4, 4)), (11, (3, 4))]),
        ("C4 !fine!| [M:6/8] D3 !D.C.!|", [(4, (6, 8)), (7, (4, 4))]),
    ],
)
def test_changes_of_meter_follow_repeats_and_jumps(music, changes):
    assert read(music).meter_changes == changes


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("|: C :: D !fine!:: E !D.C.!:|", "C C D D E E C D"),
        ("|: C |1 D :|2 E !fine!|| F !D.C.!|", "C D C E F C E"),
        ("|: C !segno!D :| E !fine!| F !D.S.!|", "C D C D E F D E"),
    ],
)
def test_a_route_may_leave_out_the_repeats_after_a_jump(music, expected):
    route = Route(repeats_after_jump=False)
    assert names(read_abc(f"X:1\nK:C\n{music}", "t", route=route)) == expected


def calls_to_read(text):
    profile = cProfile.Profile()
    profile.runcall(read, text)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("piece", ["CDEF||\n", "C||||\n", "V:{}\nP:A\nC|\n"])
def test_work_grows_no_faster_than_the_tune(piece):
    small, large = (calls_to_read("".join(map(piece.format, range(n)))) for n in (100, 1000))
    assert large < 11 * small


def test_a_tune_of_a_megabyte_is_refused_unread():
    with pytest.raises(InputError, match="t.abc:1: too long: one tune may have 300,000 characters"):
        read("}" + "CDEF|GABc|\n" * 100_000)


def test_parts_play_in_the_order_of_the_header():
    assert names(read("P:A\nC:|\nP:B\nD|", header="P:(AB)2.B\n")) == "C C D C C D D"
    assert names(read("P:A\nC||\nP:B\nD:|", header="P:AB\n")) == "C D D"
    assert names(read("P:A\nC|\nP:B\nD\nP:D.C.\nE|", header="P:ABA\n")) == "C D E C"
    assert names(read("P:O\nC|\nP:S\nD|", header="P:OSS\n")) == "C D D"
    assert names(read("P:A\nC|\nP:B\nD|", header="P:twice through\n")) == "C D"


def test_voices_keep_their_own_time_and_accidentals():
    piece = read("[V:T] ^C2 |\n[V:B] C C |\nV:T\nE|", header="V:T\nV:B octave=-1\n")
    found = [(note.voice, note.start, note.pitch) for note in piece.notes]
    assert sorted(found) == [(1, 0, 61), (1, 2, 64), (2, 0, 48), (2, 1, 48)]


def test_what_is_left_out_is_told():
    assert read('"G"{AB}~C "D.S."D\n\nE|F').remarks == [
        "the empty line 7 ends the tune; more follows it",
        "dropped 2 grace notes",
        "dropped 1 ornament",
        "dropped a D.S. that has no segno before it",
    ]


BOOK = """\
L:1/2

X:1
T:The First Reel
K:C
C

Words between tunes.

X:7
T:Caf\\'e Reel
K:C
D

X:8
T:Broken
K:C
}
"""


def test_a_file_with_several_tunes():
    first = read_abc(BOOK, "t")
    assert (first.title, names(first), first.notes[0].end) == ("The First Reel", "C", 1)
    assert "first of 3 tunes" in first.remarks[0]
    assert names(read_abc(BOOK, "t", "7")) == names(read_abc(BOOK, "t", "CAFÉ")) == "D"
    with pytest.raises(InputError, match="fits several tunes: 1 The First Reel, 7 Café Reel"):
        read_abc(BOOK, "t", "reel")
    with pytest.raises(InputError, match="no tune 'jig'"):
        read_abc(BOOK, "t", "jig")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X:1\nK:C\nAB }", "t:3:4: '}' means nothing here"),
        ('X:1\nK:C\nA "G B', "t:3:3: this quotation mark is not closed"),
        ("X:1\nK:C\nA [CE | D", "t:3:3: this chord has no closing ]"),
        ("X:1\nK:C\nA [CE\nG", "t:3:3: this chord has no closing ]"),
        ("X:1\nK:C\nA\n2 }", "t:4:3: '}' means nothing here"),
        ("X:1\nK:C\nA ^ |", "t:3:3: this accidental has no note"),
        ("X:1\nK:C\nA B/0", "t:3:3: '/0' is not a note length"),
        ("X:1\nK:C\n>A", "t:3:1: '>' has no note before it"),
        ("X:1\nK:H\nA", "t:2:1: 'H' is not a key"),
        ("X:1\nM:waltz\nK:C\nA", "t:2:1: 'waltz' is not a meter"),
        ("X:1\nL:1/0\nK:C\nA", "t:2:1: '1/0' is not a note length"),
        ("X:1\nQ:1/4=0\nK:C\nA", "t:2:1: '1/4=0' is not a tempo"),
        ("X:1\nP:((A99)99)99\nK:C\nA", "t:2:1: this order has over 1000 parts"),
        ("X:1\nT:No key\nAB|", "t:3:1: music must come after the tune's K: line"),
        ("10 PRINT", "t:1: no tune here"),
    ],
)
def test_damage_gets_its_place_and_cause(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_abc(text, "t")


SYMBOLS = [*"ABcz^_=,'/0123|:[]()<>-&{}\"!+ \nZ", "K:", "M:", "Q:", "V:", "P:A", "L:", "(3", "[1"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SYMBOLS), max_size=25))
def test_any_text_reads_or_is_refused(symbols):
    with contextlib.suppress(InputError):
        assert all(0 <= note.start < note.end for note in read("".join(symbols)).notes)
