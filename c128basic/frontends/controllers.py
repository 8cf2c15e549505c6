"""Game controllers as joysticks."""

from typing import Any

from c128basic.frontends.controls import DOWN, FIRE, LEFT, RIGHT, UP

_DEAD_ZONE = 0.5


class Controllers:
    """Those that pyglet knows, which may come and go while the window is open."""

    def __init__(self) -> None:
        self._connected: list[Any] = []
        try:
            from pyglet.input import ControllerManager

            self._manager = ControllerManager()
        except OSError:  # a container, or a system with no input devices to list
            return
        self._manager.push_handlers(on_connect=self.connect, on_disconnect=self.disconnect)
        for controller in self._manager.get_controllers():
            self.connect(controller)

    def connect(self, controller: Any) -> None:
        from pyglet.input.base import DeviceException

        try:
            controller.open()
        except DeviceException:  # another program has it
            return
        self._connected.append(controller)

    def disconnect(self, controller: Any) -> None:
        if controller in self._connected:
            self._connected.remove(controller)

    def sticks(self, first_port: int) -> tuple[int, int]:
        """The directions on ports 1 and 2. A second controller gets the other port."""
        first, second, *_ = *map(_directions, self._connected), 0, 0
        return (first, second) if first_port == 1 else (second, first)


def _directions(pad: Any) -> int:
    # A stick's y counts downwards, and the pad's upwards.
    x, y = pad.leftx + pad.dpadx, pad.lefty - pad.dpady
    return int(
        UP * (y < -_DEAD_ZONE)
        | DOWN * (y > _DEAD_ZONE)
        | LEFT * (x < -_DEAD_ZONE)
        | RIGHT * (x > _DEAD_ZONE)
        | FIRE * any((pad.a, pad.b, pad.x, pad.y))
    )
