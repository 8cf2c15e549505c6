"""The screen editor's entry points, and the VDC's."""

from c128basic.chips import vdc
from c128basic.chips.cpu import CARRY
from c128basic.clock import Waiting
from c128basic.kernal.editor import variables
from c128basic.kernal.rom.routines import Routines, at

_FUNCTION_KEYS = range(1, 11)


class Screen(Routines):
    @at(0xFF81, 0xC000, 0xC07B)
    def cint(self) -> None:
        self.hardware.editor.initialise()

    @at(0xC003, 0xCC34)
    def display(self) -> None:
        self.hardware.editor.put(self.cpu.a, self.cpu.x)

    @at(0xC006, 0xC234)
    def take_key(self) -> None:
        self.answer_key(self.hardware.keyboard.get())

    @at(0xC009, 0xC29B)
    def read_line(self) -> Waiting[None]:
        self.answer((yield from self.hardware.editor.read()))

    @at(0xC00C, 0xC72D)
    def print(self) -> None:
        self.hardware.editor.write(bytes([self.cpu.a]))
        self.answer(self.cpu.a)

    @at(0xC015, 0xC651)
    def repeat(self) -> None:
        """The end of the keyboard scan, for hooks on it. The host has buffered the key already."""

    @at(0xFFED, 0xC00F, 0xCC5B)
    def scrorg(self) -> None:
        cpu, editor = self.cpu, self.hardware.editor
        cpu.y, cpu.x = editor.window_size
        cpu.load_a(self.ram[variables.LAST_COLUMN])
        cpu.set_flag(CARRY, True)

    @at(0xFFF0, 0xC018, 0xCC6A)
    def plot(self) -> None:
        cpu, editor = self.cpu, self.hardware.editor
        moving = not cpu.p & CARRY
        if not moving or editor.plot(cpu.x, cpu.y):
            # After a move, a stray borrow makes the row that is given back one too low.
            cpu.x, cpu.y = editor.row - moving & 0xFF, editor.column
            self.answer(cpu.y)
        else:
            cpu.load_a(cpu.x + self.ram[variables.TOP] & 0xFF)
            cpu.set_flag(CARRY, True)

    @at(0xC01B, 0xCD57)
    def cursor(self) -> None:
        self.hardware.editor.update_cursor()

    @at(0xCD6F)
    def show_cursor(self) -> None:
        self.hardware.editor.show_cursor()

    @at(0xCD9F)
    def hide_cursor(self) -> None:
        self.hardware.editor.hide_cursor()

    @at(0xC01E, 0xC9C1)
    def escape(self) -> None:
        self.hardware.editor.escape(self.cpu.a)

    @at(0xFF65, 0xC021, 0xCCA2)
    def pfkey(self) -> None:
        cpu = self.cpu
        text = self.text_at(cpu.word(cpu.a), cpu.y, cpu[cpu.a + 2])
        defined = cpu.x in _FUNCTION_KEYS and self.hardware.keyboard.define(cpu.x, text)
        cpu.set_flag(CARRY, not defined)

    @at(0xFF62, 0xC027, 0xCE0C)
    def dlchr(self) -> None:
        self.hardware.editor.load_font()

    @at(0xFF5F, 0xC02A, 0xCD2E)
    def swapper(self) -> None:
        editor = self.hardware.editor
        editor.select(40 if editor.columns == 80 else 80)

    @at(0xC02D, 0xCA1B)
    def window(self) -> None:
        cpu = self.cpu
        self.hardware.editor.set_corner(cpu.a, cpu.x, bottom_right=bool(cpu.p & CARRY))

    @at(0xCA24)
    def whole_screen(self) -> None:
        editor, ram = self.hardware.editor, self.ram
        editor.set_corner(ram[variables.LAST_ROW], ram[variables.LAST_COLUMN], bottom_right=True)
        editor.set_corner(0, 0, bottom_right=False)

    @at(0xC142)
    def clear(self) -> None:
        self.hardware.editor.clear()

    @at(0xC150)
    def home(self) -> None:
        self.hardware.editor.home()

    @at(0xCDCC)
    def write_vdc(self) -> None:
        self.hardware.vdc.write_register(self.cpu.x, self.cpu.a)

    @at(0xCDDA)
    def read_vdc(self) -> None:
        self.cpu.load_a(self.hardware.vdc.read_register(self.cpu.x))

    @at(0xCDCA)
    def write_vdc_data(self) -> None:
        self.cpu.x = vdc.DATA
        self.write_vdc()

    @at(0xCDD8)
    def read_vdc_data(self) -> None:
        self.cpu.x = vdc.DATA
        self.read_vdc()

    @at(0x77B3, 0x77B6)
    def fast(self) -> None:
        self.hardware.vic.set_fast(True)

    @at(0x77C4, 0x77C7)
    def slow(self) -> None:
        self.hardware.vic.set_fast(False)
