import io
import re
import zipfile

import pytest

from c128basic.errors import InputError
from c128basic.music.importer import read_tune
from c128basic.music.musicxml import library
from c128basic.music.musicxml.container import packed
from c128basic.music.musicxml.reader import read_musicxml
from c128basic.music.written.route import Route

FORWARD = '<barline location="left"><repeat direction="forward"/></barline>'
BACKWARD = '<barline location="right"><repeat direction="backward"/></barline>'
REST = '<note><rest measure="yes"/><duration>2</duration></note>'
METRONOME = "<metronome><beat-unit>quarter</beat-unit><per-minute>{}</per-minute></metronome>"
BACKUP = "<backup><duration>2</duration></backup>"


def note(step, quarters=2, more="", before=""):
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>"
    return f"<note>{before}{pitch}<duration>{quarters}</duration>{more}</note>"


def words(text):
    return f"<direction><direction-type><words>{text}</words></direction-type></direction>"


def sign(kind, sound=""):
    return f"<direction><direction-type>{kind}</direction-type>{sound}</direction>"


def transposed(semitones):
    return f"<transpose><chromatic>{semitones}</chromatic></transpose>"


def ending(number, measure):
    start = f'<barline location="left"><ending number="{number}" type="start"/></barline>'
    repeat = '<repeat direction="backward"/>' * (number == 1)
    stop = f'<barline location="right"><ending number="{number}" type="stop"/>{repeat}</barline>'
    return start + measure + stop


def score(*parts, attributes="", head="", number=str):
    """A part is a list of measures in 2/4. A quarter note lasts one second."""
    opening = (
        "<attributes><divisions>1</divisions><time><beats>2</beats><beat-type>4</beat-type></time>"
        f"{attributes}</attributes>"
        '<direction><direction-type><words/></direction-type><sound tempo="60"/></direction>'
    )
    names = bodies = ""
    for part, (first, *others) in enumerate(parts):
        names += f'<score-part id="P{part}"><part-name>Part {part}</part-name></score-part>'
        measures = enumerate([opening + first, *others], 1)
        body = "".join(f'<measure number="{number(at)}">{text}</measure>' for at, text in measures)
        bodies += f'<part id="P{part}">{body}</part>'
    return f"<score-partwise>{head}<part-list>{names}</part-list>{bodies}</score-partwise>".encode()


def letters(data, voice=1):
    notes = read_musicxml(data, "t").notes
    return "".join("C-D-EF-G-A-B"[each.pitch % 12] for each in notes if each.voice == voice)


def spans(data):
    return [(each.start, each.end, each.pitch) for each in read_musicxml(data, "t").notes]


def test_the_tags_the_meter_and_the_pickup():
    head = (
        "<work><work-title>Air</work-title></work>"
        '<identification><creator type="composer">Anon</creator></identification>'
    )
    piece = read_musicxml(score([note("C", 1), note("D")], head=head), "t")
    assert (piece.title, piece.author, piece.meter, piece.pickup) == ("Air", "Anon", (2, 4), 1)


def test_repeats_can_be_left_out():
    data = score([FORWARD + note("C"), ending(1, note("D")), ending(2, note("E"))])
    notes = read_musicxml(data, "t", Route(takes_repeats=False)).notes
    assert [each.pitch for each in notes] == [60, 64]


def test_only_a_new_meter_is_a_change():
    waltz = "<attributes><time><beats>3</beats><beat-type>4</beat-type></time></attributes>"
    data = score([note("C"), note("D"), waltz + note("E", 3) + BACKWARD])
    assert read_musicxml(data, "t").meter_changes == [(4, (3, 4)), (7, (2, 4)), (11, (3, 4))]


def test_both_staves_of_a_piano_are_played():
    right, left = note("G", more="<staff>1</staff>"), note("C", more="<staff>2</staff>")
    data = score([right + BACKUP + left], attributes="<staves>2</staves>")
    assert (letters(data, 1), letters(data, 2)) == ("G", "C")


def test_ties_chords_and_staccato():
    tied = [note("C", more='<tie type="start"/>'), note("C", more='<tie type="stop"/>')]
    chord = note("E") + note("G", before="<chord/>")
    short = note("D", more="<notations><articulations><staccato/></articulations></notations>")
    assert spans(score([*tied, chord, short])) == [(0, 4, 60), (4, 6, 64), (4, 6, 67), (6, 7, 62)]


@pytest.mark.parametrize(("unit", "count", "seconds"), [("half", 60, 1), ("quarter", 0, 2)])
def test_a_metronome_mark(unit, count, seconds):
    mark = f"<metronome><beat-unit>{unit}</beat-unit><per-minute>{count}</per-minute></metronome>"
    direction = f"<direction><direction-type>{mark}</direction-type></direction>"
    assert spans(score([note("C"), direction + note("D")]))[1] == (2, 2 + seconds, 62)


def test_a_clarinet_sounds_a_tone_lower():
    shift = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    assert letters(score([note("D")], attributes=shift)) == "C"


@pytest.mark.parametrize(("first", "played"), [(transposed(-3), "AG"), ("", "CG")])
def test_the_file_and_not_the_name_tells_a_transposition(first, played):
    change = f"<attributes>{transposed(-5)}</attributes>"
    data = score([note("C"), change + note("C")], attributes=first).replace(
        b"</part-name>",
        b'</part-name><score-instrument id="I"><instrument-name>Clarinet</instrument-name>'
        b"</score-instrument>",
    )
    assert letters(data) == played


@pytest.mark.parametrize(
    ("direction", "seconds"),
    [
        (sign(METRONOME.format("c. 120")), 1),
        (sign(METRONOME.format(30), '<offset>1</offset><sound tempo="120"/>'), 1),
        (words("Andante"), 2 * 60 / 72),
    ],
)
def test_a_tempo_as_editors_write_it(direction, seconds):
    data = score([direction + note("C")]).replace(b'<sound tempo="60"/>', b"")
    assert spans(data) == [(0, pytest.approx(seconds), 60)]


@pytest.mark.parametrize(
    "lower",
    [
        [note("C", 1), note("D", 1), note("E")],
        [REST, "", note("E")],
        [note("C", 1), note("D") + sign("<words>p</words>", "<offset>1</offset>"), note("E")],
    ],
    ids=["a short bar", "a bar's rest in the upbeat", "words past the bar line"],
)
def test_staves_meet_at_each_bar_line(lower):
    assert spans(score([note("G", 1), note("A"), note("B")], lower))[-2:] == [
        (3, 5, 64),
        (3, 5, 71),
    ]


def test_a_repeat_in_one_part_counts_for_all():
    assert letters(score([note("C") + BACKWARD, note("D")], [note("E"), note("F")]), 2) == "EEF"


def test_what_is_only_printed_does_not_sound():
    printed = note("F", more="<accidental>sharp</accidental>")
    cue = note("D", before="<cue/>") + note("E", before="<cue/><chord/>")
    assert letters(score([printed, cue, note("G")])) == "FG"


def test_a_tie_that_is_only_printed_holds():
    first = note("C", more='<notations><tied type="start"/></notations>')
    assert spans(score([first, note("C")])) == [(0, 4, 60)]


def test_slides_and_quarter_tones_are_reported():
    slide = note("C", more='<notations><slide type="start"/></notations>')
    piece = read_musicxml(score([slide.replace("</step>", "</step><alter>.5</alter>")]), "t")
    assert piece.remarks == ["dropped 1 glissando", "dropped 1 quarter tone"]


def test_a_drum_is_the_one_that_the_file_names():
    drum = '<note><unpitched/><duration>2</duration><instrument id="I"/></note>'
    kit = b'<midi-instrument id="I"><midi-unpitched>50</midi-unpitched></midi-instrument>'
    data = score([drum]).replace(b"</part-name>", b"</part-name>" + kit)
    assert spans(data) == [(0, 2, 49)]


def test_pitches_under_a_percussion_clef_are_drums():
    data = score([note("F"), note("B")], attributes="<clef><sign>percussion</sign></clef>")
    assert [(n.is_drum, n.pitch) for n in read_musicxml(data, "t").notes] == [(1, 36), (1, 38)]


@pytest.mark.parametrize(
    ("measures", "played"),
    [
        ([note("C") + BACKWARD + words("Fine"), note("D") + words("D.C. al Fine")], "CCDC"),
        ([words("To Coda") + note("C"), note("D") + words("D.C. al Coda"), note("E")], "CDCE"),
        (
            [
                note("C"),
                '<sound segno="s"/>' + sign("<coda/>", '<sound tocoda="c"/>') + note("D"),
                words("tacet on D.S.") + note("E"),
                note("F") + '<sound dalsegno="s"/>',
                sign("<coda/>") + note("G"),
            ],
            "CDEFDG",
        ),
        ([note("C"), FORWARD + note("D") + BACKWARD, note("E")], "CDDE"),
        ([note("C") + BACKWARD, note("D") + BACKWARD], "CCDD"),
        ([note("C") + BACKWARD.replace("/>", ' times="3"/>')], "CCC"),
        ([note("C") + words("Fine"), note("D") + words("D.C. al Fine")], "CDC"),
        ([note("C"), ending(1, note("D")), ending(2, note("E")), note("F")], "CDCEF"),
    ],
)
def test_repeats_and_jumps(measures, played):
    assert letters(score(measures)) == played


@pytest.mark.parametrize("number", [str, lambda at: ["1", "2a", "2b"][at - 1], lambda at: 0])
def test_endings_in_the_top_part_count_for_all(number):
    top = [note("C"), ending(1, note("D")), ending(2, note("E"))]
    data = score(top, [note("F"), note("G") + BACKWARD, note("A")], number=number)
    assert (letters(data, 1), letters(data, 2)) == ("CDCE", "FGFA")


def test_endings_in_a_piano_part():
    bar = note("G", more="<staff>1</staff>") + BACKUP + note("{}", more="<staff>2</staff>")
    measures = [bar.format("C"), ending(1, bar.format("D")), ending(2, bar.format("E"))]
    assert letters(score(measures, attributes="<staves>2</staves>"), 2) == "CDCE"


def test_drums_and_chord_symbols():
    place = "<display-step>C</display-step><display-octave>5</display-octave>"
    drum = f"<note><unpitched>{place}</unpitched><duration>2</duration></note>"
    symbol = "<harmony><root><root-step>A</root-step></root><kind>minor</kind></harmony>"
    piece = read_musicxml(score([symbol + note("E")], [drum]), "t")
    assert sorted(each.is_drum for each in piece.notes) == [False, True]
    assert [each.pitch % 12 for each in piece.harmony] == [9, 0]


@pytest.mark.parametrize(
    "saved",
    [
        packed,
        lambda data: b'<?xml version="1.0" encoding="UTF-16"?>' + data,
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b'\r\n<?xml version="1.0"?>\r\n' + data,
        lambda data: ('<?xml version="1.0" encoding="UTF-16"?>' + data.decode()).encode("utf-16"),
    ],
)
def test_files_as_people_save_them_are_known_without_a_suffix(saved):
    tune = read_tune(saved(score([note("C"), note("D")])), "download")
    assert [each.pitch for each in tune.score.notes] == [60, 62]


def zipped(name, data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, data)
    return archive.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<score-partwise>\n <part></score-partwise>", "t:2:10: damaged XML: mismatched tag"),
        (b"<html/>", "t:1:1: not MusicXML"),
        (b"<score-timewise/>", "timewise"),
        (score([note("C"), "\n  " + note("H")]), "t:2:9: this <pitch> cannot be read as music"),
        (score([note("C")]).replace(b"<beats>2", b"\n<beats>999999"), "t:2:1: a bar may have 99"),
        (zipped("a.xml", b"<a>")[:-9], "t: the archive is damaged"),
        (zipped("a.txt", b""), "t: this archive holds no score"),
        (zipped("a.xml", b" " * 17_000_000), "t: too large"),
    ],
    ids=range(8),
)
def test_damage_gets_its_place_and_cause(data, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_musicxml(data, "t")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(library, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install music21"):
        read_tune(score([note("C")]), "t.musicxml")
