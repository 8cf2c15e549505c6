"""The DATA format, the `song` command, and the songs that come with the game."""

import re

import pytest

from c128basic.cli.main import main
from c128basic.errors import InputError
from c128basic.library import require_example
from c128basic.listing.program import link
from c128basic.listing.reader import parse_listing, read_listing
from c128basic.music.songs.data_lines import LINE_NUMBERS, Song, find_song, read_songs, title_key
from c128basic.music.songs.editing import add_song
from c128basic.play.check import check_play
from c128basic.resources import bundled
from tests.music.scores import onsets_by_channel

GAME = bundled("examples") / "name-the-song.bas"
BOOK = '10 PRINT "HI"\n11000 DATA "ONE","A CLUE","CDE"\n; a comment\n19999 REM\n20000 DATA *\n'
NEW = Song("TWO", "IT'S: A, B", "T9GAB", 12)
NEW_ROW = '11010 DATA "TWO","IT\'S: A, B","T9GAB",12'


def songs_of(text):
    return read_songs(parse_listing(text.encode() if isinstance(text, str) else text, "t").lines)


def test_the_format():
    songs = songs_of(
        "10 END\n"
        '100 DATA "NOT","A","C"\n'
        '11000 DATA "ONE","A, B: C","CD":REM "X"\n'
        "11005 REM BETWEEN\n"
        "11010 DATA 1812,NO QUOTES, EF, 25\n"
        '11011 DATA "+GA"\n'
        "11012 DATA +B\n"
        '11020 DATA "THREE","","C",\n'
        '20000 DATA "NOR","THIS","C"\n'
    )
    assert songs == [
        Song("ONE", "A, B: C", "CD", 10, 11000),
        Song("1812", "NO QUOTES", "EFGAB", 25, 11010),
        Song("THREE", "", "C", 10, 11020),
    ]


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ('"T","CDE"', "3 or 4 items"),
        ('"T","C","C",9,9', "3 or 4 items"),
        ('"T" "C","C",9', "a comma or a quotation mark is missing near item 1"),
        ('"","C","C"', "the title is empty"),
        ('"T{red}","C","C"', "cannot type"),
        (f'"{"T" * 61}","C","C"', "the title has 61 characters"),
        (f'"T","{"C" * 77}","C"', "the clue has 77 characters"),
        ('"T","C","CDO7E"', "character 4 of the PLAY string: there is no octave 7"),
        ('"T","C","QRR"', "no note"),
        ('"T","C","C",0', "TEMPO takes 1 to 255"),
        ('"T","C","C",FAST', "'FAST' is not a whole number"),
        (f'"T","C","{"C" * 128}"\n11001 DATA +{"C" * 128}', "PLAY string has 256 characters"),
        ('"T","C","C"\n11001 DATA +C,9', "takes only one item"),
    ],
)
def test_a_faulty_song_tells_its_cause_and_spares_the_next(items, cause):
    faulty, following = songs_of(f'11000 DATA {items}\n11010 DATA "NEXT","C","C"\n')
    assert cause in faulty.fault
    assert following == Song("NEXT", "C", "C", 10, 11010)


def test_finding_a_song_by_title():
    songs = songs_of('11000 DATA "FOR HE\'S JOLLY","","C"\n11010 DATA "BAD","","Z"\n')
    assert find_song(songs, "for hes jolly!", "t").line == 11000
    with pytest.raises(InputError, match="is it FOR HE'S JOLLY"):
        find_song(songs, "jolly", "t")
    with pytest.raises(InputError, match="line 11010: BAD: character 1"):
        find_song(songs, "bad", "t")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.lower().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig") + b"\x1a",
        lambda text: text.replace("\n", "\r").replace("comment", "caf\xe9").encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"\ufeff{text}".encode("utf-16-be"),
        lambda text: text[: text.index("\n;")].encode(),
        lambda text: text[text.index("11000") :].encode("utf-8-sig"),
    ],
    ids=["upper", "lower", "windows", "old mac", "utf-16", "big-endian", "no last line end", "bom"],
)
def test_the_rest_of_a_text_file_stays_byte_for_byte(saved):
    expected = BOOK.replace('"CDE"\n', f'"CDE"\n{NEW_ROW}\n')
    assert add_song(saved(BOOK), "t", NEW)[0] == saved(expected)


def test_a_book_that_an_older_version_wrote_with_zeros_becomes_plain_text():
    plain, _ = add_song(BOOK.encode(), "t", NEW)
    assert add_song(BOOK.encode("utf-16-le"), "t", NEW)[0] == plain


@pytest.mark.parametrize("before", [b"", b"; songs", b"\xef\xbb\xbf20000 DATA *\n"])
def test_the_first_song_gets_line_11000(before):
    assert songs_of(add_song(before, "t", NEW)[0]) == [NEW._replace(line=11000)]


def test_a_prg_keeps_its_address_wrapper_and_padding():
    def saved(text):
        body = link(parse_listing(text.encode(), "t").lines, 0x4001)
        return b"C64File\0".ljust(26, b"N") + b"\x01\x40" + body + b"\x1a\x1a"

    assert add_song(saved(BOOK), "t", NEW)[0] == saved(f"{BOOK}{NEW_ROW}\n")


def test_a_long_tune_takes_lines_that_can_be_typed():
    song = Song("T" * 60, "C" * 76, "O4Q#C" * 51, 255)
    data, _ = add_song(BOOK.encode(), "t", song)
    assert songs_of(data)[1] == song._replace(line=11010)
    assert max(map(len, data.splitlines())) <= 160


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"".join(b"%d :\n" % n for n in range(11000, 20000)), "no line number .* is free"),
        (b"".join(b"%d DATA A,B,C\n" % (11000 + n) for n in range(255)), "255 is the most"),
        (b"".join(b"%d REM%s\n" % (n, b"X" * 94) for n in range(581)), "bytes short"),
        (parse_listing(BOOK.encode(), "t").prg + b"\xa9\0\x60", "machine code follows"),
    ],
    ids=["numbers", "count", "memory", "machine code"],
)
def test_no_room(data, cause):
    with pytest.raises(InputError, match=cause):
        add_song(data, "t", NEW)


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.bas").write_text(BOOK)
    return tmp_path / "book.bas"


def test_add_and_list(book, capsys):
    arguments = ["--title", " Für  Elise\u2019s ", "--clue", "£5", "--play", "o5e#de04"]
    assert main(["song", "add", str(book), *arguments]) == 0
    assert "the digit 0 sets the volume" in capsys.readouterr().err
    assert main(["song", "list", str(book)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "11000  ONE            3 notes  tempo 10   A CLUE",
        "11010  FUR ELISE'S    3 notes  tempo 10   £5",
    ]


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--play", "CDZ", "character 3 of the PLAY string"),
        ("--tempo", "256", "TEMPO takes 1 to 255"),
        ("--title", "+1", "start with +"),
        ("--title", "歌", "--title, character 1: a C128 has no"),
        ("--clue", 'say "hi"', "--clue, character 5: DATA cannot hold"),
    ],
)
def test_a_refused_song_leaves_the_file_alone(book, capsys, option, value, cause):
    arguments = ["--title", "T", "--clue", "C", "--play", "C", option, value]
    assert main(["song", "add", str(book), *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert book.read_text() == BOOK


def test_a_disk_image_is_refused(book, tmp_path, capsys):
    image = str(tmp_path / "book.d64")
    assert main(["convert", str(book), image]) == 0
    assert main(["song", "add", image, "--title", "T", "--clue", "C", "--play", "C"]) == 2
    assert "a disk image" in capsys.readouterr().err


def test_a_melody_is_added_to_the_songbook_and_plays(tmp_path):
    original = GAME.read_bytes()
    (tmp_path / "t.abc").write_text("X:1\nT:My Jig\nK:D\n" + "DFA dAF|" * 30)
    arguments = ["--from", str(tmp_path / "t.abc"), "--clue", "Mine"]
    assert main(["song", "add", "name-the-song", *arguments]) == 0
    assert GAME.read_bytes() == original

    songs = read_songs(read_listing(require_example("name-the-song").drive / "songbook.bas").lines)
    assert [song.title for song in songs] == ["MY JIG"]
    result = tmp_path / "out.mid"
    assert main(["play", "name-the-song", "--song", "my jig", "-o", str(result)]) == 0
    pitches = [pitch for _, pitch in onsets_by_channel(result.read_bytes())[0]]
    assert pitches == ([62, 66, 69, 74, 69, 66] * 30)[: songs[-1].notes]


def telling_words(text):
    """The first five letters of each longer word, so that MARCH and MARCHING are the same."""
    return {word[:5] for word in re.findall("[A-Z]{4,}", text)} - {"THIS", "SONG", "WITH", "WHEN"}


def test_the_bundled_songs():
    songs = read_songs(read_listing(GAME).lines)
    assert len({title_key(song.title) for song in songs}) == len(songs) == 128
    assert len({song.tune[2:] for song in songs}) == 128
    for song in songs:
        assert song.fault is None
        assert not check_play(song.tune.encode(), song.tempo), song.title
        assert song.notes >= 16 and song.tune.startswith("T"), song.title
        assert not telling_words(song.title) & telling_words(song.clue), song.title


def test_255_such_songs_fit_in_memory():
    listing = read_listing(GAME)
    size = sum(line.size for line in listing.lines if line.number in LINE_NUMBERS)
    assert len(listing.body) + size * 127 / 128 < 58_109
