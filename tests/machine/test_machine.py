"""The public interface."""

import zipfile
from pathlib import Path

import numpy as np
import pytest

from c128basic import InputError, Machine, Stopped
from c128basic.machine.inspection import Inspector


def ran(program, **options):
    machine = Machine(**options)
    machine.load_text(program)
    machine.type("{clr}")
    machine.run()
    machine.start()
    assert machine.run()
    return machine


def test_a_new_machine_waits_at_ready():
    machine = Machine()
    assert machine.screen_text().endswith("READY.")
    assert not machine.running
    assert machine.run(1)


@pytest.mark.parametrize("options", [{"columns": 64}, {"video": "secam"}])
def test_a_machine_that_never_existed_is_refused(options):
    with pytest.raises(ValueError, match="must be"):
        Machine(**options)


@pytest.mark.parametrize("columns", [40, 80])
def test_screen_text_follows_the_character_set(columns):
    machine = ran('10 print chr$(14)"Hello"', columns=columns)
    assert machine.screen_text() == "Hello\n\nready."


def test_variables_are_read_and_set_by_any_spelling():
    machine = ran('10 DIM A%(3,3):A%(1,2)=7:LEVEL=1.5:N$="ADA"')
    assert machine.get_variable("a%", 1, 2) == 7
    assert machine.get_variable("LEVEL") == machine.get_variable("LE") == 1.5
    assert machine.get_variable("N$") == b"ADA"
    assert machine.get_variable("Z$") == b""
    machine.set_variable("X", 0.1)
    machine.set_variable("N$", "bob")
    machine.set_variable("A%", -3.1, 0, 0)
    machine.type("{clr}PRINT X=.1;N$;A%(0,0)\n")
    machine.run()
    assert machine.screen_text().splitlines()[1] == "-1 BOB-4"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("A", "text"), "TYPE MISMATCH"),
        (("A%", 40000), "ILLEGAL QUANTITY"),
        (("A", 1e39), "OVERFLOW"),
        (("A", float("nan")), "OVERFLOW"),
        (("A$", b"x" * 256), "STRING TOO LONG"),
        (("A", 1, 11), "BAD SUBSCRIPT"),
        (("A", 1, -1), "ILLEGAL QUANTITY"),
        (("TI", 1), "computed by the machine"),
        (("1A", 1), "not the name"),
    ],
)
def test_a_bad_assignment_is_a_value_error(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Machine().set_variable(*arguments)


def test_error_says_why_and_where():
    assert ran("10 A=1:PRINT 1/0").error == Stopped("DIVISION BY ZERO ERROR IN 10", 20, 10, 4)
    assert ran("10 STOP").error == Stopped("BREAK IN 10", 30, 10, 0)
    assert ran("10 END").error is None


def test_restore_gets_out_of_a_program_that_traps_run_stop():
    machine = Machine()
    machine.load_text("10 TRAP 20:A=5:WAIT 251,1\n20 RESUME")
    machine.start()
    assert not machine.run(1)
    machine.press_restore()
    assert machine.run(1)
    assert (machine.screen_text().strip(), machine.get_variable("A")) == ("READY.", 5)


def test_loading_replaces_a_running_program():
    machine = Machine()
    machine.load_text("10 GOTO 10")
    machine.start()
    machine.run(1)
    machine.load_text("10 A=2")
    assert not machine.running
    machine.start()
    assert machine.run(1)
    assert machine.get_variable("A") == 2


def test_a_program_too_large_for_memory_is_refused():
    lines = "".join(f"{number} REM {'X' * 100}\n" for number in range(560))
    with pytest.raises(InputError, match="memory"):
        Machine().load_text(lines)


def test_a_seed_varies_chance_and_repeats_it():
    def dice(seed):
        return ran("10 PRINT RND(0);RND(-TI)", seed=seed).screen_text()

    assert dice(None) == dice(None)
    assert dice(1) == dice(1)
    assert len({dice(seed) for seed in range(8)}) == 8


def test_machines_do_not_touch_each_other():
    program = '10 FOR I=1 TO 2000:A=A+RND(1):NEXT:PLAY"C":PRINT A;TI'
    alone = ran(program)
    first, second = Machine(), Machine()
    for machine in (first, second):
        machine.load_text(program)
        machine.type("{clr}")
        machine.run()
        machine.start()
    while not all([first.run(0.7), second.run(1.3)]):
        pass
    assert first.screen_text() == second.screen_text() == alone.screen_text()
    assert first.sid_writes == second.sid_writes == alone.sid_writes


def test_the_picture_is_of_the_screen_that_shows_graphics():
    machine = ran("10 COLOR 0,1:COLOR 4,1:COLOR 1,2:GRAPHIC 1,1:BOX 1,0,0,9,9,0,1")
    assert machine.screens == (40, 80)
    assert (machine.picture() == 255).all(axis=2).sum() == 100
    assert machine.picture(80).shape == (200, 640, 3)


def test_audio_holds_the_note():
    machine = ran('10 PLAY"T2 O4 WA"')
    machine.wait(2)
    samples = machine.audio(rate=22050)
    pitch = np.abs(np.fft.rfft(samples)).argmax() * 22050 / len(samples)
    assert pitch == pytest.approx(440, abs=1)


def test_time_passes_while_the_prompt_reads_the_screen():
    machine = Machine()
    machine.type("OPEN 3,3:SYS 65478,,3:PRINT CHR$(147)\n")
    machine.wait(30)
    machine.press_restore()
    assert machine.run(1)
    assert machine.screen_text().strip() == "READY."


def test_a_machine_outlives_an_interruption():
    def interrupt():
        raise KeyboardInterrupt

    machine = Machine()
    machine.load_text("10 A=3:GET A$:GOTO 10")
    machine.start()
    machine.input.on_empty = interrupt
    with pytest.raises(KeyboardInterrupt):
        machine.run(float("inf"))
    machine.input.on_empty = None
    machine.type("B=A*2\n")
    assert machine.run()
    assert machine.get_variable("B") == 6


def test_source_is_loaded_with_its_includes_and_long_names(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/main.bas").write_text(
        '#longnames\n#include "rules.bas"\nscreen = score * 2\n'
    )
    (tmp_path / "rules.bas").write_text("score = 21\n")
    machine = Machine()
    with pytest.raises(InputError, match=r"rules\.bas"):
        machine.load(tmp_path / "game/main.bas")
    machine.load(tmp_path / "game/main.bas", include=[tmp_path])
    machine.start()
    machine.run()
    machine.set_variable("score", 1)
    assert (machine.get_variable("score"), machine.get_variable("screen")) == (1, 42)


def test_a_directive_that_is_not_supported_is_a_warning():
    with pytest.warns(UserWarning, match="<text>:1:1: warning"):
        Machine().load_text("{alpha:poke}\nprint 1\n")


def test_a_program_is_loaded_from_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "games.zip", "w") as archive:
        archive.writestr("one.bas", "10 A=1")
        archive.writestr("two.bas", "10 A=2")
    machine = Machine()
    machine.load(f"{tmp_path / 'games.zip'}:two.bas")
    machine.start()
    machine.run()
    assert machine.get_variable("A") == 2


def test_a_statement_too_long_to_compile_is_an_error_of_basic():
    machine = Machine()
    machine.load_text("10 A=1" + "+1" * 1000)
    machine.start()
    machine.run()
    assert machine.error.message == "FORMULA TOO COMPLEX ERROR IN 10"
    assert Inspector(machine).place.line == 10


@pytest.mark.parametrize("form", [str, Path])
def test_one_folder_to_include_opens_that_folder_alone(tmp_path, form):
    for folder in ("game", "library"):
        (tmp_path / folder).mkdir()
    (tmp_path / "library/part.bas").write_text("A=7")
    (tmp_path / "private.bas").write_text("A=8")
    (tmp_path / "game/good.bas").write_text('#include "part.bas"')
    (tmp_path / "game/bad.bas").write_text('#include "../private.bas"')
    machine = Machine()
    machine.load(tmp_path / "game/good.bas", include=form(tmp_path / "library"))
    machine.start()
    machine.run()
    assert machine.get_variable("A") == 7
    with pytest.raises(InputError, match="outside the source's folder"):
        machine.load(tmp_path / "game/bad.bas", include=form(tmp_path / "library"))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda machine: machine.type(13), TypeError, "a str or bytes"),
        (lambda machine: machine.set_variable("A", 10**400), ValueError, "OVERFLOW"),
        (lambda machine: machine.set_variable("A", bytearray(b"1")), ValueError, "TYPE MISMATCH"),
        (lambda machine: setattr(machine, "on_print", []), TypeError, "a function or None"),
    ],
)
def test_a_wrong_argument_is_refused_by_the_call_that_gets_it(call, error, cause):
    with pytest.raises(error, match=cause):
        call(Machine())


def test_fractions_are_dropped_from_places_and_subscripts():
    machine = Machine()
    machine.set_variable("A$", bytearray(b"HI"), 1.5)
    machine.light_pen(201 / 2, 120.5)
    machine.mouse(1, 5.5, 0)
    machine.type("X=PEN(0):Y=PEN(1):P=POT(1)\n")
    machine.run()
    assert [machine.get_variable(name) for name in "XYP"] == [100, 120, 74]
    assert machine.get_variable("A$", 1.9) == b"HI"


@pytest.mark.parametrize("key", "£↑←")
def test_a_key_is_held_by_the_sign_that_it_bears(key):
    machine = Machine()
    machine.hold_key(key)
    machine.run()
    assert machine.screen_text().endswith(key)


def test_addresses_and_banks_wrap_round():
    with Machine() as machine:
        machine.type("BANK 1:POKE 5000,7\n")
        machine.wait(1)
        assert machine.memory(5000, 65_537, bank=17)[::65_536] == b"\7\7"
