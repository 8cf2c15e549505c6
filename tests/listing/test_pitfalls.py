"""Faults that other Commodore tools have had with files. tests/front has those of running."""

import pytest

from c128basic import Machine
from c128basic.errors import InputError
from c128basic.listing.program import link
from c128basic.listing.reader import parse_listing
from c128basic.listing.writer import to_text


def ran(folder, data):
    path = folder / "test.bas"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    with Machine() as machine:
        machine.load(path)
        machine.type("{clr}RUN\n")
        assert machine.run(10)
        machine.wait(1)
        return machine


def printed(folder, data):
    first, *words, last = ran(folder, data).screen_text().split()
    assert (first, last) == ("RUN", "READY.")
    return " ".join(words)


def test_each_meaning_of_a_capital_plays_the_same_note(tmp_path):
    texts = ('10 PLAY"O4QG"', '10 play"o4qg"', '10 PLAY"o4qg"')
    first, *others = (ran(tmp_path, text).sid_writes for text in texts)
    assert others == [first, first]
    assert [value for _, register, value in first if register in (0, 1)][-2:] == [0x1E, 0x19]


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ('10 print asc("Z")', "218"),
        ('10 PRINT ASC("Z")', "90"),
        ("10 fOn=1to2:?n;:nE:poK4864,9:?peE(4864)", "1 2 9"),
        ('10 PRINT ASC("{CBM-W}");ASC("{cm w}");LEN("{2 DOWN}{up*3}")', "179 179 5"),
        ("10 PRINT π", "3.14159265"),
    ],
)
def test_what_is_printed(tmp_path, text, output):
    assert printed(tmp_path, text) == output


def test_an_unknown_escape_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match=r"test.bas:1:11: unknown escape \{nosuch\}"):
        ran(tmp_path, '10 PRINT "{nosuch}"')


def test_we_read_our_own_listing():
    body = parse_listing(b'10 A$="{$b7}{183}{007}":REM {clr}', "x").body
    assert b'"\xb7\xb7\x07":\x8f \x93\0' in body
    assert parse_listing(to_text(body).encode(), "x").body == body


@pytest.mark.parametrize(("address", "links"), [(0x4001,) * 2, (0x801,) * 2, (0x1C01, 0x1234)])
def test_a_program_is_relinked(tmp_path, address, links):
    lines = parse_listing(b'10 GOTO 30\n20 END\n30 PRINT"OK"', "x").lines
    assert printed(tmp_path, address.to_bytes(2, "little") + link(lines, links)) == "OK"
