"""The keyboard and the joysticks, as a person at a window or a terminal works them."""

from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from c128basic.frontends.keys import CONTROL, SHIFT, Key, key_for
from c128basic.frontends.session import Session
from c128basic.kernal.keyboard import CAPACITY, DOWN, FIRE, FUNCTION_CODES, LEFT, RIGHT, UP, WAITING

NO_SCROLL = Key("noscroll")

_JOYSTICK_KEYS = {"up": UP, "down": DOWN, "left": LEFT, "right": RIGHT, "space": FIRE}
# In C128 time. A BASIC loop would miss a tap on a touchpad, and a terminal reports no releases.
_SHORTEST_HOLD = 0.1
# A long note does not test RUN/STOP. On a C128 one holds the key down; here a tap lasts a while.
_STOP_LASTS = 3.0
# A busy host delivers keys in bursts, so one that finds the buffer full is not lost at once.
_KEY_PATIENCE = 0.3


class _Hold(NamedTuple):
    key: Key | None
    port: int | None
    directions: int
    until: int  # the first cycle at which it may end


class Controls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._holds: dict[Hashable, _Hold] = {}
        self._released: set[Hashable] = set()
        self._in_capitals: bool | None = None  # how the line that is being typed began
        self._struck: deque[tuple[int, int]] = deque()  # a code, and the cycle when it is lost
        self._stop_expires = 0
        self.modifiers = 0  # that are down now
        self.joystick_port: int | None = 2  # that the cursor keys and space work too

    def character_key(self, char: str) -> Key:
        """The key that somebody means by a character.

        On a C128 a shifted letter is a graphic, but people who type PRINT want letters. So, as
        in a listing, a capital is shifted only on a line that began with a small letter.
        """
        key = key_for(char)
        if not key.is_letter or self._session.machine.parts.editor.lower_case:
            return key
        if self._in_capitals is None or not self._session.machine.parts.editor.awaiting_input:
            self._in_capitals = bool(key.modifiers)
        return Key(key.name) if self._in_capitals else key

    def strike(self, key: Key, *, repeat: bool = False) -> None:
        """Let a key type."""
        session = self._session
        machine = session.machine
        keyboard, editor = machine.parts.keyboard, machine.parts.editor
        if key == NO_SCROLL or (
            key == Key("s", CONTROL) and editor.may_pause and not self._at_prompt
        ):
            session.paused ^= not repeat
            return
        if session.paused:
            session.paused = False
            if key.name != "stop":
                return
        code = key.petscii(editor.lower_case)
        if code is None or (repeat and not keyboard.repeats(code)):
            return
        if key.name in ("return", "stop"):
            self._in_capitals = None
        if key.name == "stop" and not key.modifiers & SHIFT:
            self.forget_keys()
            if self._at_prompt:
                return
            machine.press_stop()
            self._stop_expires = session.cycles + session.cycles_in(_STOP_LASTS)
        self._struck.append((code, session.cycles + session.cycles_in(_KEY_PATIENCE)))
        self._deliver_keys()

    def forget_keys(self) -> None:
        self._struck.clear()
        self._session.machine.parts.keyboard.flush()

    def hold_key(self, finger: Hashable, key: Key) -> None:
        """A key is down until `release(finger)`."""
        self._hold(finger, key, self.joystick_port, _JOYSTICK_KEYS.get(key.name, 0))

    def hold_joystick(self, finger: Hashable, port: int, directions: int) -> None:
        self._hold(finger, None, port, directions)

    def release(self, finger: Hashable) -> None:
        if finger in self._holds:
            self._released.add(finger)

    def release_all(self) -> None:
        self._released.update(self._holds)
        self.modifiers = 0

    def scan(self, sticks: tuple[int, int] = (0, 0)) -> None:
        """Show the machine what is held, with what game controllers add. Once a frame."""
        self._deliver_keys()
        now = self._session.cycles
        for finger in [finger for finger in self._released if self._holds[finger].until <= now]:
            self._released.remove(finger)
            del self._holds[finger]
        parts = self._session.machine.parts
        keyboard = parts.keyboard
        if now > self._stop_expires or parts.editor.awaiting_input:
            keyboard.stop_pending = False
        keyboard.joysticks[:] = sticks
        newest = None
        for key, port, directions, _ in self._holds.values():
            if port:
                keyboard.joysticks[port - 1] |= directions
            newest = key or newest
        if newest:
            keyboard.hold(newest.matrix_code, self.modifiers | newest.modifiers)
        else:
            keyboard.hold(None, self.modifiers)

    def _deliver_keys(self) -> None:
        machine = self._session.machine
        keyboard, ram = machine.parts.keyboard, machine.parts.memory.ram0
        # Nothing is lost at a prompt, and nothing overtakes pasted text.
        queued = self._at_prompt or keyboard.pending
        while self._struck:
            code, expires = self._struck[0]
            # A function key's text is served before the buffer, so it lets the keys ahead go first.
            has_text = code in FUNCTION_CODES
            fits = not keyboard.has_key if has_text else ram[WAITING] < ram[CAPACITY]
            if queued and not has_text:
                keyboard.type(bytes([code]))
            elif fits or (not queued and self._session.cycles > expires):
                keyboard.press(code)
            else:
                return
            self._struck.popleft()

    @property
    def _at_prompt(self) -> bool:
        machine = self._session.machine
        return machine.parts.editor.awaiting_input or not machine.running

    def _hold(self, finger: Hashable, key: Key | None, port: int | None, directions: int) -> None:
        until = self._session.cycles + self._session.cycles_in(_SHORTEST_HOLD)
        self._released.discard(finger)
        self._holds.pop(finger, None)
        self._holds[finger] = _Hold(key, port, directions, until)
