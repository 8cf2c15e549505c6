"""What the screen editor and the editing commands cost, in units of work.

The editor's figures are a least-squares fit to 33 kinds of output, timed on the real ROMs; none
of those is off by more than 6%.
"""

from typing import NamedTuple


class ScreenCosts(NamedTuple):
    character: int  # a printed character, from the call of CHROUT to its return
    control: int  # a control code, before its own work
    colour: int  # a colour code, which is looked up last
    escape: int  # the character after an ESC, before its own work
    home: int
    change_row: int  # cursor up or down
    plot: int
    tab_cell: int  # each column that TAB passes
    find_end: int  # looking for a logical line's end, as every RETURN does
    scan_cell: int  # and each cell that this reads, from the right margin on
    erase_row: int
    erase_cell: int
    move_row: int
    move_cell: int
    shift_cell: int  # INST and DEL
    blank_cell: int  # ESC P
    swap: int  # screens
    key: int  # cursor on, a key from the buffer, cursor off
    read_cell: int  # a character of a line that was entered


VIC = ScreenCosts(
    character=452,
    control=280,
    colour=446,
    escape=290,
    home=118,
    change_row=195,
    plot=200,
    tab_cell=73,
    find_end=320,
    scan_cell=93,
    erase_row=264,
    erase_cell=28,
    move_row=300,
    move_cell=35,
    shift_cell=255,
    blank_cell=155,
    swap=1073,
    key=160,
    read_cell=316,
)

# Every cell is a dozen waits for the chip, but it moves and fills whole rows by itself.
VDC = ScreenCosts(
    character=861,
    control=355,
    colour=533,
    escape=376,
    home=148,
    change_row=205,
    plot=284,
    tab_cell=73,
    find_end=366,
    scan_cell=408,
    erase_row=1025,
    erase_cell=1,
    move_row=905,
    move_cell=1,
    shift_cell=883,
    blank_cell=479,
    swap=912,
    key=760,
    read_cell=640,
)

# FAST does not hurry the VDC, so the same waits take more work.
VDC_FAST = ScreenCosts(
    character=1024,
    control=358,
    colour=538,
    escape=382,
    home=167,
    change_row=205,
    plot=289,
    tab_cell=73,
    find_end=457,
    scan_cell=538,
    erase_row=1215,
    erase_cell=2,
    move_row=1030,
    move_cell=2,
    shift_cell=1152,
    blank_cell=619,
    swap=912,
    key=1020,
    read_cell=836,
)

SKIP_LINE = 200  # on the way to a range's first line
LIST_LINE = 8000  # mostly turning its number into digits
LIST_BYTE = 100
SKIP_KEYWORD = 110  # LIST walks the keyword table up to each token
MOVE_BYTE = 80  # of the program after the lines that DELETE removes
RELINK_BYTE = 50
RENUMBER_BYTE = 190
REFERENCE = 16000
REFERENCE_SEARCH_BYTE = 47  # for each reference, and each byte of the program
REFERENCE_MOVE_BYTE = 40
DEFINE_KEY = 800
DEFINE_KEY_BYTE = 70
WINDOW = 1200
RWINDOW = 600
