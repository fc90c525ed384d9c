"""The one path from what a reader found to a model, and to notes on all that was changed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bneditor import progress
from bneditor.errors import FileError, ModelError, counted, suggestion
from bneditor.formats.foreign.naming import node_names, state_names
from bneditor.formats.foreign.placing import Box, card_size, note_size, spread
from bneditor.formats.foreign.remarks import worded
from bneditor.formats.foreign.state_rewriting import remove_padding_states
from bneditor.formats.foreign.text import at_line
from bneditor.formats.foreign.variables import (
    Causes,
    Choices,
    Equations,
    Role,
    Rows,
    Rule,
    UnmodelledError,
    Variable,
)
from bneditor.model import limits
from bneditor.model.builder import Builder
from bneditor.model.diagram import Note, Point
from bneditor.model.evidence import Finding, Observation
from bneditor.model.gaussian import checked_number
from bneditor.model.intervals import format_intervals, infer_intervals
from bneditor.model.lesson import Step
from bneditor.model.network import check_names, check_size
from bneditor.model.snapshot import Model
from bneditor.model.state_names import as_number
from bneditor.model.table import Array, check_rows, row_place

_NO_TABLE = "The file has no table for {}. A table that is not set is uniform."
_DECISIONS = (
    "Decisions are not modelled. Each became a node without parents or a policy. Observe it; until "
    "then its options count as equally likely: {}."
)


class Caption(NamedTuple):
    text: str
    centre: Point
    sheet: int = 0


class Importer:
    """Declare every variable, then define each, then finish."""

    def __init__(self, title: str = "", description: str = "", author: str = "") -> None:
        self.title, self.description, self.author = title, description, author
        self.variables: dict[str, Variable] = {}
        self.expects_tables = True
        self.captions: list[Caption] = []
        self._cases: list[tuple[str, dict[Variable, Finding]]] = []
        self._remarks: defaultdict[str, list[Variable]] = defaultdict(list)
        self._cells = self._defined = 0

    def remark(self, text: str, variable: Variable | None = None) -> None:
        """Where there are variables, `text` has {} for their names."""
        self._remarks[text] += filter(None, [variable])

    def declare(self, variable: Variable) -> Variable:
        name = variable.identifier
        if self.variables.setdefault(name, variable) is not variable:
            raise at_line(variable.line, f'"{name}" is declared twice.')
        check_size(len(self.variables), 0)
        try:
            check_names(name, variable.states, not variable.states)
        except ModelError as error:
            raise at_line(variable.line, str(error)) from None
        return variable

    def find(self, name: str, line: int) -> Variable:
        if name not in self.variables:
            hint = suggestion(name, self.variables)
            raise at_line(line, f'"{name[:80]}" is not a declared variable.{hint}')
        return self.variables[name]

    def define(
        self, name: str, parents: Iterable[str], line: int, read: Callable[[Variable], Rule | None]
    ) -> None:
        """`read` is called only for a chance node whose parents it can have."""
        variable = self.find(name, line)
        if not variable.defined_at:
            self._defined += 1
            progress.advance(0.4 + 0.5 * self._defined / len(self.variables))
            self._read_rule(variable, parents, line, read)
            return
        previous = replace(variable)
        self._read_rule(variable, parents, line, read)
        if variable.parents != previous.parents or not _are_equal(variable.rule, previous.rule):
            cause = f'"{name}" is given a table twice, and this one differs from the one'
            raise at_line(line, f"{cause} on line {previous.defined_at}.")

    def _read_rule(
        self,
        variable: Variable,
        parents: Iterable[str],
        line: int,
        read: Callable[[Variable], Rule | None],
    ) -> None:
        name = variable.identifier
        variable.defined_at, found = line, [self.find(parent, line) for parent in parents]
        if variable.role is not Role.CHANCE:
            return
        if len(set(found)) < len(found):
            raise at_line(line, f'"{name}" has the same parent twice.')
        variable.parents = found
        try:
            for parent in found:
                if parent.role is Role.UTILITY or (variable.states and not parent.states):
                    raise UnmodelledError("a utility or a continuous node as a parent")
            variable.rule = None if variable.unmodelled else read(variable)
        except UnmodelledError as error:
            variable.unmodelled = str(error)
        except ModelError as error:
            raise at_line(line, f'Node "{name}": {error}') from None
        if isinstance(rows := variable.rule, Rows):
            self._cells += rows.values.size
            check_size(0, self._cells)
            if _in_percent(rows.values):
                variable.rule = rows._replace(values=rows.values / 100)
                self.remark("Rows that sum to 100 were read as percentages: {}.", variable)

    def parse_finding(self, name: str, state: str) -> dict[Variable, Finding]:
        """Return the observation of a state or a number. Other text gives only a note."""
        if variable := self.variables.get(name):
            with suppress(ValueError, ModelError):
                if state in variable.states:
                    return {variable: Observation(variable.state(state))}
                if not variable.states:
                    return {variable: Observation(value=checked_number(float(state), "It"))}
                return {variable: Observation(variable.locate_value(float(state)))}
        self.remark(f'The finding "{name[:80]} = {state[:80]}" matches no state and was left out.')
        return {}

    def observe(self, variable: Variable, state: str) -> None:
        variable.finding = self.parse_finding(variable.identifier, state).get(variable)

    def add_case(self, title: str, findings: Iterable[tuple[str, str]]) -> None:
        """Add a saved set of findings, each a variable's identifier and a state or a number."""
        parsed = [self.parse_finding(name, state) for name, state in findings]
        if case := {variable: finding for pair in parsed for variable, finding in pair.items()}:
            self._cases.append((title, case))

    def require_tables(self, block: str) -> None:
        """Where the block also names the parents, only a few nodes without children may lack it."""
        chance = [each for each in self.variables.values() if each.role is Role.CHANCE]
        parents = {parent for each in chance for parent in each.parents}
        lacking = [each for each in chance if not each.defined_at]
        for each in lacking:
            if each in parents or 10 * len(lacking) > len(chance):
                raise at_line(each.line, f'"{each.identifier}" has no {block}.')

    def finish(self) -> tuple[Model, list[str]]:
        kept = self._modelled()
        names = node_names(self.variables.values())
        states = {each: state_names(each) for each in kept}
        positions, notes = self._placed(kept, names, states)
        title = " ".join(self.title.split())
        builder = Builder(title, self.description.strip(), self.author.strip())
        for each in kept:
            if each.role is Role.DECISION:
                self.remark(_DECISIONS, each)
            elif each.rule is None and self.expects_tables:
                self.remark(_NO_TABLE, each)
            builder.add(
                names[each],
                states[each] or None,
                [names[parent] for parent in each.parents],
                description=each.description.strip(),
                position=positions.get(each),
                latent=each.latent,
                identifier=each.identifier if names[each] != each.identifier else "",
                intervals=_declare_intervals(each, states[each]),
                **_spec(each, names, states),
            )
        try:
            model = builder.build()
        except ModelError:
            for each in kept:  # to name the line too, if the fault is in a row
                _check_rows(each)
            raise
        model = self._attach_findings(model, kept)
        model = replace(model, diagram=replace(model.diagram, notes=notes))
        padded = [index for index, variable in enumerate(kept) if variable.has_padding_state]
        model = remove_padding_states(model, padded)
        return model, [
            worded(text, (names[each] for each in about)) for text, about in self._remarks.items()
        ]

    def _attach_findings(self, model: Model, kept: Sequence[Variable]) -> Model:
        """A single saved case becomes the evidence, and several become the steps of a lesson."""
        node_ids = {variable: index for index, variable in enumerate(kept)}
        steps = [
            Step(
                re.sub("[{}]", "", title)[:200] or f"Case {number}",  # braces mark a placeholder
                evidence={node_ids[key]: case[key] for key in case if key in node_ids},
            )
            for number, (title, case) in enumerate(self._cases, 1)
        ]
        if len(steps) == 1:
            return replace(model, evidence=steps[0].evidence)
        if steps:
            self.remark("Each saved case became a step of the lesson.")
        if omitted_count := len(steps[limits.STEPS :]):
            omitted = counted(omitted_count, "case")
            self.remark(f"Left out past the limit of {limits.STEPS:,} steps: {omitted}.")
        evidence = {node_ids[variable]: variable.finding for variable in kept if variable.finding}
        return replace(model, evidence=evidence, lesson=tuple(steps[: limits.STEPS]))

    def _modelled(self) -> list[Variable]:
        """Leaving out a node with all that is below it changes no probability of the rest."""
        everyone = list(self.variables.values())
        children, lost = defaultdict(list), [each for each in everyone if each.unmodelled]
        for each in everyone:
            if each.role is Role.UTILITY:
                self.remark("Utilities are not modelled, and were left out: {}.", each)
            for parent in each.parents:
                children[parent].append(each)
        gone, causes = set(lost), list(lost)
        for each in lost:  # it grows, and so reaches every descendant
            lost += [child for child in children[each] if child not in gone]
            gone.update(children[each])
        wanted = [each for each in everyone if each.role is not Role.UTILITY]
        if 2 * len(gone) > len(wanted):
            raise FileError(
                f'Line {causes[0].line}: Node "{causes[0].identifier}" has {causes[0].unmodelled}, '
                f"which is not modelled. Without such nodes and those below them, "
                f"{counted(len(wanted) - len(gone), 'node')} of {len(wanted):,} would be left."
            )
        for each in lost:
            cause = f"{each.unmodelled}, which is not modelled"
            cause = cause if each.unmodelled else "a parent that was left out"
            self.remark(f"Left out for having {cause}: {{}}.", each)
        return [each for each in wanted if each not in gone]

    def _placed(
        self,
        kept: Sequence[Variable],
        names: dict[Variable, str],
        states: dict[Variable, Sequence[str]],
    ) -> tuple[dict[Variable, Point | None], dict[int, Note]]:
        drawn = {
            each: Box(each.position, card_size(names[each], states[each]), each.sheet)
            for each in kept
            if each.position
        }
        captions = [each for each in self.captions if each.text.strip()]
        boxes = [Box(each.centre, note_size(each.text), each.sheet) for each in captions]
        centres, notes = spread([*drawn.values(), *boxes]), {}
        for at, (caption, box) in enumerate(zip(captions, boxes, strict=True)):
            x, y = centres[len(drawn) + at] or (-400, 120 * at)
            notes[at] = Note(caption.text.strip(), (x - box.size[0] / 2, y - box.size[1] / 2))
        return dict(zip(drawn, centres, strict=False)), notes


def _declare_intervals(variable: Variable, states: Sequence[str]) -> dict[str, str] | None:
    """Return the file's intervals for the builder, unless the states' names say the same."""
    declared = tuple(zip(states, variable.intervals, strict=False))
    if not declared or declared == infer_intervals(tuple(states)):
        return None
    if all(as_number(state) == interval.low == interval.high for state, interval in declared):
        return None
    return format_intervals(declared)


def _are_equal(first: Rule | None, second: Rule | None) -> bool:
    if isinstance(first, Rows) and isinstance(second, Rows):
        return np.array_equal(first.values, second.values)
    return type(first) is type(second) and first == second


def _in_percent(values: Array) -> bool:
    return 99 < sum(values[0].tolist()) < 101 and all(
        99 < sum(row) < 101 for row in values.tolist()
    )


def _spec(
    variable: Variable, names: dict[Variable, str], states: dict[Variable, Sequence[str]]
) -> dict[str, Any]:
    """The variable's rule as the builder takes it."""
    own = states[variable]
    match variable.rule:
        case Rows(values, unset, _) if unset is not None and unset.any():
            rows = zip(values.tolist(), unset.tolist(), strict=True)
            return {"table": [None if missing else row for row, missing in rows]}
        case Rows(values, _, _):
            return {"table": values}
        case Choices(chosen):
            return {"deterministic": [None if state is None else own[state] for state in chosen]}
        case Causes(effects, leak, ranking):
            nothing, causes = [float(at == ranking[-1]) for at in range(len(own))], {}
            for parent, rows_of in zip(variable.parents, effects, strict=True):
                causes[names[parent]] = cause = dict(zip(states[parent], rows_of, strict=True))
                # The builder takes the state that is not listed as the one in which it is absent.
                absent = [s for s, row in cause.items() if row is None or list(row) == nothing]
                for state in absent[-1:] if ranking[0] == 0 or not any(rows_of) else absent[:1]:
                    del cause[state]
            return {"noisy": {"causes": causes, "leak": leak, "order": [own[at] for at in ranking]}}
        case Equations(equations):
            inputs = {p.identifier: names[p] for p in variable.parents if not p.states}
            return {
                "gaussian": [
                    each._asdict()
                    | {"weights": {name: each.weights.get(key, 0) for key, name in inputs.items()}}
                    for each in equations
                ]
            }
    return {}


def _check_rows(variable: Variable) -> None:
    if isinstance(rows := variable.rule, Rows):
        values = rows.values.copy()
        if rows.unset is not None:
            values[rows.unset] = 1 / values.shape[1]

        def place(row: int) -> str:
            line = rows.line_of(row) if rows.line_of else variable.defined_at
            return f"Line {line}: {row_place(variable.identifier, row, variable.headings)}"

        check_rows(values, place)
