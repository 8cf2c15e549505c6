"""The steps that a hot loop has run through, as one Python function.

Straight runs of steps are written out in a row, with their costs summed. The places where paths
meet are numbered blocks, and `label` holds the number of the block to run. Only jumps that the
plain path has already taken are written; any other bails out.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import IntEnum

from c128basic.compiler.bytecode import Argument, Call, Op
from c128basic.costs import interpreter as costs
from c128basic.errors import BasicError
from c128basic.vm import routes, stack
from c128basic.vm.control import GOSUB_DEPTH
from c128basic.vm.hot.source import Origin, Source, SourceLine, Untranslatable
from c128basic.vm.hot.values import Assumptions, Kind, Place, Translator, Value
from c128basic.vm.routes import Route
from c128basic.vm.state import ROOMY_DEPTH
from c128basic.vm.steps import Step
from c128basic.vm.text import DIRECT
from c128basic.vm.variables import SMALL

MOST_STEPS = 150
_DEEPEST_NESTING = 12
_LONGEST_ROW = 40
_MOST_CASES = 4


class Caution(IntEnum):
    """It rises for a step that keeps bailing out."""

    SPECULATIVE = 0
    GENERAL = 1
    CLOSURE = 2


def reachable(entry: Step) -> list[Step]:
    """The nearest steps that have run after this one."""
    found = {entry: None}
    queue = [entry]
    for step in queue:
        for following in step.successors:
            usable = following.linked and following.successors and following.position < DIRECT
            if usable and following not in found and len(found) < MOST_STEPS:
                found[following] = None
                queue.append(following)
    return queue


class RegionWriter:
    """In the source, `work` counts up to zero, which is the end of the time slice."""

    def __init__(
        self, steps: list[Step], assumed: Assumptions, caution: Mapping[Step, int]
    ) -> None:
        self.source = Source()
        self.steps = sorted(steps, key=lambda step: step.start)
        self._numbers = {step: number for number, step in enumerate(self.steps)}
        self._assumed = assumed
        self._all_steps = assumed.state.steps
        self._caution = caution
        self.labels = {step: self._numbers[step] for step in _meeting_points(steps)}
        self._head = steps[0]
        self._row = 0

    def write(self) -> list[SourceLine]:
        """The body of the function's main loop."""
        blocks: dict[int, list[SourceLine]] = {}
        while missing := [step for step, label in self.labels.items() if label not in blocks]:
            for step in missing:
                self.source.lines, self._head, self._row = [], step, 0
                self._step(step, 0)
                blocks[self.labels[step]] = self.source.lines
        return list(_dispatch(sorted(blocks.items()), ""))

    def _step(self, step: Step, owed: int) -> None:
        """Write a step and all that follows it in a row. `owed` is work not yet added."""
        source = self.source
        written = len(source.lines)
        self._row += 1
        try:
            _Statement(self, step, owed).write()
        except (Untranslatable, BasicError):
            del source.lines[written:]
            self._call_closure(step, owed)

    def translator(self, step: Step) -> Translator:
        caution = self._caution.get(step, Caution.SPECULATIVE)
        if caution >= Caution.CLOSURE or not self._all_steps.is_settled(step):
            raise Untranslatable
        return Translator(self.source, self._assumed, caution == Caution.SPECULATIVE)

    def jump(self, target: Step, owed: int) -> None:
        source = self.source
        if target not in self._numbers:
            self.leave(source.constant(target), owed)
            return
        is_far = source.depth > _DEEPEST_NESTING or self._row > _LONGEST_ROW
        if target not in self.labels and not is_far:
            self._step(target, owed)
            return
        label = self.labels.setdefault(target, self._numbers[target])
        if owed:
            source.write(f"work += {owed}")
        if target is self._head:
            source.write("if work < 0: continue")
        source.write(f"label = {label}", "break")

    def leave(self, step: str, owed: int) -> None:
        self.source.write(f"clock.work = clock.horizon + work + {owed}", f"return {step}")

    def _call_closure(self, step: Step, owed: int) -> None:
        source = self.source
        source.begin_statement(None)
        source.write(
            f"clock.work = clock.horizon + work + {owed}",
            f"state.step = {source.constant(step)}",
            f"following = {source.constant(step.plain)}()",
            "work = clock.work - clock.horizon",
        )
        reasons = ["state.diverted", "work >= 0"]
        reasons += [f"type({name}) is not int" for name in self._assigned_wholes(step)]
        source.write(f"if {' or '.join(reasons)}: return following")
        targets = [target for target in step.successors if target in self._numbers]
        for target in targets[1:_MOST_CASES]:
            with source.block(f"if following is {source.constant(target)}:"):
                self.jump(target, 0)
        source.origin = None
        if targets:
            source.write(f"if following is not {source.constant(targets[0])}: return following")
            self.jump(targets[0], 0)
        else:
            source.write("return following")

    def _assigned_wholes(self, step: Step) -> list[str]:
        """The variables, among those taken for ints, that a closure may have changed."""
        values = self._assumed.state.variables.values
        names = []
        for op, operand in step.bytecode.code:
            if op is Op.LOCATE:
                names.append(operand[0])
            elif op is Op.NEXT:
                names += values
            elif isinstance(operand, Call):
                arguments = (item for item in operand.items if isinstance(item, Argument))
                names += [each.reference.name for each in arguments if each.reference]
        simple = (name for name in dict.fromkeys(names) if name in values and name.isalnum())
        return list(filter(self._assumed.is_whole, simple))


class _Statement:
    """Writes one step's own code. Each method is the twin of one in `control.py`."""

    def __init__(self, region: RegionWriter, step: Step, owed: int) -> None:
        self._region = region
        self._source = region.source
        self._values = region.translator(step)
        self._steps = self._values.state.steps
        self._step = step
        self._origin = Origin(step, owed)
        self._onwards = routes.onwards(self._steps, step)

    def write(self) -> None:
        steps, step = self._steps, self._step
        self._source.begin_statement(self._origin)
        *code, (op, operand) = step.bytecode.code
        if op in (Op.CALL, Op.DEFINE, Op.FAULT):
            raise Untranslatable
        values = self._values.translate(code)
        match op:
            case Op.CONTINUE:
                self._go(Route(self._onwards))
            case Op.NEXT_LINE:
                self._go(routes.to_next_line(steps, step.end))
            case Op.ELSE:
                self._go(routes.past_else(steps, step, operand))
            case Op.IF:
                self._if(values[0], operand)
            case Op.GOTO | Op.GOSUB:
                self._to_line(op.name, operand)
            case Op.ON:
                self._on(values[0], *operand)
            case Op.RETURN:
                self._return()
            case Op.FOR:
                self._for(operand, *values)
            case Op.NEXT:
                self._next(operand[1])
            case Op.DO:
                self._do(_holds(values[0], operand))
            case Op.LOOP:
                self._loop(_holds(values[0], operand))
            case _:
                self._pop(stack.DO)
                self._go(routes.past_loop(steps, step), "frames.pop()")

    def _go(self, route: Route, *effects: str) -> None:
        """Make the statement's changes, and go on."""
        self._source.origin = self._origin
        if route.target not in self._step.successors:
            self._source.write("raise Detour")
            return
        self._source.write(*effects, *self._values.effects)
        cost = self._step.cost + self._values.cost + route.cost
        self._region.jump(route.target, self._origin.owed + cost)

    def _branch(self, condition: str, route: Route, *effects: str) -> None:
        self._source.origin = self._origin
        with self._source.block(f"if {condition}:"):
            self._go(route, *effects)
        self._source.origin = self._origin

    def _if(self, condition: Value, offset: int) -> None:
        otherwise = routes.if_false(self._steps, self._step, offset)
        self._values.note_latest(condition)
        self._branch(condition.text, Route(routes.if_true(self._steps, self._step, offset)))
        self._go(otherwise)

    def _to_line(self, keyword: str, number: int | None, cost: int = 0) -> None:
        route = routes.to_line(self._steps, self._step, number)
        route = route._replace(cost=route.cost + cost)
        if keyword == "GOTO":
            self._go(route)
            return
        self._source.bail_if(f"state.depth > {ROOMY_DEPTH - GOSUB_DEPTH}")
        frame = stack.GOSUB, self._steps.after(self._step.end), None
        self._go(route, *self._push(frame), f"state.depth += {GOSUB_DEPTH}")

    def _push(self, frame: stack.Frame) -> list[str]:
        check = f"{self._source.constant(stack.check_room)}(frames, {frame[0]!r})"
        return [
            f"if len(frames) >= {stack.ALWAYS_FIT}: {check}",
            f"frames.append({self._source.constant(frame)})",
        ]

    def _pop(self, kind: str) -> None:
        """Look at the top frame, which must be of this kind. The caller takes it off."""
        self._source.write("frame = frames[-1]")
        self._source.bail_if(f"frame[0] != {kind!r}")

    def _on(
        self, selector: Value, keyword: str, lines: tuple[int | None, ...], faulty: bool
    ) -> None:
        if faulty or any(line is None or not self._steps.of_line(line) for line in lines):
            raise Untranslatable
        choice = self._source.compute(selector.text)
        for index, line in enumerate(lines, 1):
            with self._source.block(f"if {choice} == {index}:"):
                self._to_line(keyword, line, costs.ON_ENTRY * index)
            self._source.origin = self._origin
        self._go(Route(self._onwards, costs.ON_ENTRY * len(lines)))

    def _return(self) -> None:
        source = self._source
        self._pop(stack.GOSUB)
        source.bail_if(f"frame[2] or state.depth < {GOSUB_DEPTH}")
        source.write("label = labels.get(frame[1])")
        source.write("if label is None: raise Detour")
        source.write("frames.pop()", f"state.depth -= {GOSUB_DEPTH}")
        source.write(f"work += {self._origin.owed + self._step.cost}", "break")

    def _for(self, name: str, limit: Value, increment: Value) -> None:
        source, compact = self._source, self._values.compact
        body = source.constant(self._steps.after(self._step.end))
        frame = source.compute(
            f"({name!r}, {body}, {compact(limit).text}, {compact(increment).text})"
        )
        make_way = f"if frames: {source.constant(stack.open_for)}(frames, {name!r})"
        self._go(Route(self._onwards), make_way, f"frames.append({frame})")

    def _next(self, further: int | None) -> None:
        source, values = self._source, self._values
        seen = list(self._step.seen_frames)
        loops = {(counter, body) for counter, body, _ in seen}
        if len(loops) != 1:
            raise Untranslatable
        counter, body, pace = seen[0]
        source.write("frame = frames[-1]")
        source.bail_if(f"frame[1] is not {source.constant(body)}")
        if len(seen) == 1 and isinstance(pace, int):
            source.bail_if(f"frame[3] != {pace}")
            increment = Value(str(pace), Kind.WHOLE, pace, pace)
            ended = "{} > frame[2]" if pace > 0 else "{} < frame[2]"
        else:
            increment = Value(source.compute("frame[3]"), Kind.STORED)
            if all(pace is not float for _, _, pace in seen):
                source.bail_if(f"type({increment.text}) is not int")
                increment = Value(increment.text, Kind.WHOLE, -SMALL, SMALL)
            ended = "({0} > frame[2] if {1} > 0 else {0} < frame[2] if {1} else {0} == frame[2])"
        total = values.arithmetic("+", values.load(counter), increment)
        total = values.store(Place(counter, counter, False), total)
        onwards = routes.past_next(self._steps, self._step, further)
        self._branch(ended.format(total.text, increment.text), Route(onwards), "frames.pop()")
        self._go(Route(body))

    def _do(self, goes_on: str) -> None:
        noted = f"state.latest_do = {self._source.constant(self._step)}"
        if goes_on != "-1":
            self._branch(f"not {goes_on}", routes.past_loop(self._steps, self._step), noted)
        self._go(Route(self._onwards), *self._push(routes.do_frame(self._steps, self._step)), noted)

    def _loop(self, repeats: str) -> None:
        if len(self._step.seen_frames) != 1:
            raise Untranslatable
        (do,) = self._step.seen_frames
        self._source.write("frame = frames[-1]")
        self._source.bail_if(f"frame[1] is not {self._source.constant(do)}")
        self._branch(f"not {repeats}", Route(self._onwards), "frames.pop()")
        self._go(Route(routes.repeat(self._steps, self._step, do)), "frames.pop()")


def _holds(condition: Value, sense: str) -> str:
    return condition.text if sense == "WHILE" else f"(not {condition.text})"


def _meeting_points(steps: list[Step]) -> list[Step]:
    """The entry, the steps with several ways in, and those that RETURN leads to."""
    ways_in: Counter[Step] = Counter({steps[0]: 2})
    for step in steps:
        weight = 2 if step.bytecode.code[-1].op in (Op.RETURN, Op.ON) else 1
        ways_in.update(dict.fromkeys(step.successors, weight))
    return [step for step in steps if ways_in[step] > 1]


def _dispatch(blocks: list[tuple[int, list[SourceLine]]], indent: str) -> Iterator[SourceLine]:
    """A binary search without `else`, so that a jump forwards runs on into its block."""
    if len(blocks) > 3:
        half = len(blocks) // 2
        for relation, part in (("<", blocks[:half]), (">=", blocks[half:])):
            yield SourceLine(f"{indent}if label {relation} {blocks[half][0]}:", None)
            yield from _dispatch(part, indent + "    ")
        return
    for label, lines in blocks:
        yield SourceLine(f"{indent}if label == {label}:", None)
        yield SourceLine(f"{indent}    while True:", None)
        for text, origin in lines:
            yield SourceLine(f"{indent}        {text}", origin)
