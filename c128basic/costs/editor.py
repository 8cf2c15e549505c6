"""What the screen editor's steps cost, in units of work."""

from typing import NamedTuple


class ScreenCosts(NamedTuple):
    character: int
    control: int
    colour: int
    new_line: int
    find_end: int
    scan_cell: int
    erase_row: int
    erase_cell: int
    move_row: int
    move_cell: int
    shift_cell: int
    tab_cell: int
    plot: int
    swap: int
    key: int
    read_cell: int


VIC = ScreenCosts(400, 280, 400, 380, 200, 95, 170, 24, 260, 34, 300, 60, 130, 1200, 150, 260)
VDC = ScreenCosts(800, 380, 500, 480, 200, 470, 1100, 2, 1100, 2, 1000, 60, 230, 1200, 750, 600)
VDC_FAST = VDC
