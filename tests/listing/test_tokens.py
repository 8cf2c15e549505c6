import pytest
from hypothesis import given
from hypothesis import strategies as st

from c128basic.errors import BasicError, Error
from c128basic.listing import petscii
from c128basic.listing.keywords import KEYWORDS
from c128basic.listing.program import Line, link, split_lines, tail
from c128basic.listing.reader import parse_listing
from c128basic.listing.renumber import renumber
from c128basic.listing.tokens import crunch, expand


@pytest.mark.parametrize("keyword", KEYWORDS.values(), ids=KEYWORDS)
def test_a_keyword_crunches_and_lists(keyword):
    assert crunch(keyword.name.encode()) == keyword.token
    assert expand(keyword.token) == keyword.name.encode()


@given(st.text(' "#$(),0:=?+ADEFGMNORST', max_size=40))
def test_listing_gives_back_what_was_typed(text):
    typed = text.replace("?", "PRINT").lstrip().encode()
    assert expand(crunch(typed)) == typed


def test_an_unknown_two_byte_token_lists_as_its_second_byte():
    assert expand(b"\xfe\x41\xce\x42") == b"AB"


@pytest.mark.parametrize("lower", [False, True])
def test_each_glyph_leads_back_to_a_code_that_looks_the_same(lower):
    for code in [*range(32, 128), *range(160, 256)]:
        glyph = petscii.to_unicode(code, lower)
        assert petscii.to_unicode(petscii.from_unicode(glyph, lower), lower) == glyph


def test_screen_codes():
    codes = (1, 32, 65, 97, 147, 161, 193, 225, 255)
    assert list(map(petscii.to_screen_code, codes)) == [129, 32, 1, 65, 211, 97, 65, 97, 94]
    assert petscii.to_unicode(147, False) == ""


def test_the_layout_of_a_program():
    lines = [Line(10, b"\x80"), Line(300, b"\x8f")]
    body = link(lines, 0x4001)
    assert body.hex(" ") == "07 40 0a 00 80 00 0d 40 2c 01 8f 00 00 00"
    assert (split_lines(body + b"\xa9\0\x60"), tail(body + b"\xa9\0\x60")) == (lines, b"\xa9\0\x60")


def renumbered(text, *arguments):
    lines = renumber(parse_listing(text.encode(), "test").lines, *arguments)
    return "\n".join(f"{number} {expand(tokens).decode()}" for number, tokens in lines)


def test_renumber_follows_every_reference_and_nothing_else():
    assert renumbered('1 ON X GO TO 2 , 1:COLLISION 1,2:PRINT 2"GOTO 2"\n2 TRAP 1:RUN 2') == (
        '10 ON X GO TO 20 , 10:COLLISION 1,20:PRINT 2"GOTO 2"\n20 TRAP 10:RUN 20'
    )


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ((10, 0, 0), Error.ILLEGAL_QUANTITY),
        ((1, 1, 2), Error.ILLEGAL_QUANTITY),
        ((63724, 10, 0), Error.LINE_NUMBER_TOO_LARGE),
        ((63723, 10, 0), Error.UNRESOLVED_REFERENCE),
    ],
)
def test_renumber_refuses(arguments, error):
    with pytest.raises(BasicError) as caught:
        renumbered("1 REM\n2 GOTO 3", *arguments)
    assert caught.value.error is error
