"""The inner loop."""

from c128basic.vm.state import State


class HotLoops:
    def __init__(self, state: State) -> None:
        self._state = state

    def run(self) -> None:
        state, clock = self._state, self._state.clock
        while clock.work < clock.horizon and not state.diverted:
            state.step = state.step.run()
