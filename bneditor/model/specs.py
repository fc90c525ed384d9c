"""Distributions by names and plain values, as the file, the builder and networkx hold them."""

import math
from collections.abc import Mapping, Sequence, Sized
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from bneditor.errors import ModelError, counted, listing, suggestion
from bneditor.model.gate import Function, Gate
from bneditor.model.gaussian import Equation, Gaussian, checked_deviation, checked_number
from bneditor.model.network import Network, Node, as_declared
from bneditor.model.noisy import Cause, Effect, NoisyMax
from bneditor.model.state_names import as_number, off_state, ranking_of, truths_of
from bneditor.model.table import Table, check_rows, row_place
from bneditor.notation import remainder

type Spec = Any
KINDS = ("table", "noisy", "deterministic", "gaussian")


class Family(NamedTuple):
    """A node's name and states, and each parent's. A continuous one has no states."""

    name: str
    states: Sequence[str]
    parents: Mapping[str, Sequence[str]]
    by_level: bool = True  # whether defaults follow names such as Low and High

    @property
    def shape(self) -> tuple[int, ...]:
        return (*map(len, self.parents.values()), len(self.states))

    @property
    def headings(self) -> list[tuple[str, Sequence[str]]]:
        return [(name, states) for name, states in self.parents.items() if states]

    def place(self, row: int) -> str:
        return row_place(self.name, row, self.headings)


def _fields(spec: Spec, known: Sequence[str], place: str) -> dict[str, Any]:
    """A mapping whose keys must be among `known`."""
    if not isinstance(spec, Mapping):
        raise ModelError(f"{place} must be an object with some of {listing(known)}.")
    fields = {as_declared(key, known): value for key, value in spec.items()}
    for key in fields.keys() - set(known):
        hint = " Give sd, the square root of the variance." if key == "variance" else ""
        hint = hint or suggestion(str(key), known) or f" It takes {listing(known) or 'none'}."
        raise ModelError(f'{place} has no "{key}".{hint}')
    return fields


def _number(value: Spec, place: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ModelError(f"{place} must be a number, not {value!r}.")
    try:
        return float(value)
    except OverflowError:
        return math.inf


def _is_list(spec: Spec) -> bool:
    return isinstance(spec, Sized) and not isinstance(spec, str | Mapping)


def _is_count(value: Spec) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < math.inf


def _list(spec: Spec, count: int, place: str, each: str) -> list[Any]:
    if not _is_list(spec) or len(spec) != count:
        raise ModelError(f"{place} needs a list of {count:,}: {each}.")
    return list(spec)


def read_counts(family: Family, table: object, given: Spec) -> Table:
    """The table, with the cases that each of its rows was learned from."""
    if not isinstance(table, Table) or table.chosen:
        raise ModelError(f'Node "{family.name}": only a table can have "counts".')
    width = family.shape[-1]
    if not _is_list(given) or len(given) != len(table.rows):
        raise ModelError(f'Node "{family.name}": "counts" needs a row for each row of the table.')
    for index, row in enumerate(given):
        if row is not None and not (
            _is_list(row) and len(row) == width and all(map(_is_count, row))
        ):
            raise ModelError(
                f"{family.place(index)}: the counts must be {counted(width, 'number')}, none "
                "negative."
            )
    rows = [[math.nan] * width if row is None else row for row in given]
    return table.with_counts(np.array(rows, float).reshape(family.shape))


def read_table(family: Family, given: Spec) -> Table:
    shape, place = family.shape, family.place
    count, width = math.prod(shape[:-1]), shape[-1]
    if given is None:
        return Table.blank(shape)
    if not _is_list(given):
        raise ModelError(
            f'Node "{family.name}": the table must be a list of rows, such as [[0.2, 0.8]], '
            f"not {given!r:.40}."
        )
    if isinstance(given, np.ndarray) and given.shape in (shape, (count, width)):
        given, unset = given.reshape(count, width), np.zeros(count, dtype=bool)
    else:
        if len(given) != count:
            raise ModelError(
                f'Node "{family.name}": the table has {counted(len(given), "row")} but needs '
                f"{count:,}, each a list with one number for each state."
            )
        for index, row in enumerate(given):
            if row is not None and not (hasattr(row, "__len__") and len(row) == width):
                raise ModelError(
                    f"{place(index)}: the row needs {counted(width, 'number')}, one for each state."
                )
        unset = np.array([row is None for row in given])
        uniform = [1 / width] * width
        given = [uniform if row is None else row for row in given]
    try:
        rows = np.array(given, dtype=float).reshape(count, width)
    except (TypeError, ValueError, OverflowError) as error:
        raise ModelError(f'Node "{family.name}": the table must hold only numbers.') from error
    check_rows(rows, place)
    return Table.from_weights(rows.reshape(shape), unset.reshape(shape[:-1]))


def read_gaussian(family: Family, spec: Spec) -> Gaussian:
    blank = Gaussian.blank(family.shape[:-1])
    listed = [spec] * len(blank.equations) if isinstance(spec, Mapping) else spec
    each = "one equation for each combination of its discrete parents"
    continuous = [name for name, states in family.parents.items() if not states]
    equations: list[Equation | None] = []
    for row, given in enumerate(_list(listed, len(blank.equations), f'Node "{family.name}"', each)):
        try:
            equations.append(None if given is None else _equation(given, continuous))
        except ModelError as error:
            raise ModelError(f"{family.place(row)}: {error}") from None
    return Gaussian(blank.sizes, tuple(equations))


def _equation(spec: Spec, parents: Sequence[str]) -> Equation:
    fields = _fields(spec, ("intercept", "weights", "sd"), "An equation")
    weights = _fields(fields.get("weights", {}), parents, '"weights", for continuous parents,')
    for missing in [name for name in parents if name not in weights]:
        raise ModelError(f'The weight of "{missing}" is missing.')
    if "sd" not in fields:
        raise ModelError('"sd", the standard deviation, is missing.')
    named = {"The intercept": fields.get("intercept", 0)}
    named |= {f'The weight of "{name}"': weights[name] for name in parents}
    intercept, *slopes = (checked_number(_number(v, what), what) for what, v in named.items())
    return Equation(intercept, tuple(slopes), checked_deviation(_number(fields["sd"], '"sd"')))


def read_noisy(family: Family, spec: Spec) -> NoisyMax:
    owner = f'Node "{family.name}"'
    fields = _fields(spec, ("causes", "leak", "order"), f'{owner}: "noisy"')
    ranking = ranking_of(family.states, family.by_level)
    if "order" in fields:
        order = _list(fields["order"], len(family.states), f'{owner}: "order"', "its states")
        if sorted(map(str, order)) != sorted(family.states):
            raise ModelError(f'{owner}: "order" must list its states, the strongest first.')
        ranking = tuple(family.states.index(str(state)) for state in order)

    def effect(given: Spec, place: str) -> Effect:
        if given is None:
            return None
        if len(ranking) == 2 and not hasattr(given, "__len__"):
            chance = _number(given, place)
            rest = remainder([chance]) if 0 <= chance <= 1 else 0
            given = [chance, rest][:: 1 if ranking[0] == 0 else -1]
        numbers = _list(given, len(ranking), place, "a probability for each state")
        check_rows(row := np.array([[_number(each, place) for each in numbers]]), lambda _: place)
        return tuple(Table.from_weights(row).rows[0].tolist())

    causes, listed = [], _fields(fields.get("causes", {}), [*family.parents], f'{owner}: "causes"')
    for parent, states in family.parents.items():
        place, given = f'{owner}, cause "{parent}"', listed.get(parent)
        if parent not in listed:
            raise ModelError(f"{place}: its strength is missing.")
        if not isinstance(given, Mapping):
            off = off_state(states, family.by_level)
            given = {state: given for index, state in enumerate(states) if index != off}
        given = _fields(given, states, place)
        absent = [index for index, state in enumerate(states) if state not in given]
        if absent[1:]:
            raise ModelError(f"{place}: only one state, in which it is absent, may be left out.")
        effects = (effect(given.get(state), f'{place} = "{state}"') for state in states)
        causes.append(Cause(tuple(effects), absent[0] if absent else None))
    return NoisyMax(tuple(causes), effect(fields.get("leak"), f"{owner}, leak"), ranking)


def is_function(spec: Spec) -> bool:
    return isinstance(spec, str | Mapping)


def read_gate(family: Family, spec: Spec) -> tuple[Gate, Sequence[str]]:
    """The gate and its states, which it makes up if the family has none."""
    owner = f'Node "{family.name}"'
    known = ("function", "inputs", "results")
    fields = _fields({"function": spec} if isinstance(spec, str) else spec, known, owner)
    try:
        gate = Gate(Function.named(fields.get("function", "")), (), ())
        listed = _fields(fields.get("inputs", {}), [*family.parents], '"inputs"')
        for parent, states in family.parents.items():
            values = gate.function.inputs_of(states, family.by_level)
            if parent in listed:
                place = f'The input "{parent}"'
                given = _list(listed[parent], len(states), place, "a number for each state")
                values = tuple(gate.checked_input(_number(each, place)) for each in given)
            gate = Gate(gate.function, (*gate.inputs, values), ())
        states, results = _results(gate, family, fields.get("results"))
    except ModelError as error:
        raise ModelError(f"{owner}: {error}") from None
    return Gate(gate.function, gate.inputs, results), states


def _results(gate: Gate, family: Family, given: Spec) -> tuple[Sequence[str], tuple[float, ...]]:
    logical, states = gate.function.is_logical, family.states
    named = dict(zip(gate.result_names([*family.parents.values()]), gate.reachable, strict=True))
    if not states and given is not None:
        raise ModelError('"results" needs "states", with one for each.')
    if not states:
        return (("true", "false"), (1.0, 0.0)) if logical else (tuple(named), gate.reachable)
    if given is not None:
        numbers = _list(given, len(states), '"results"', "a number for each state")
        results = tuple(round(_number(each, "A result"), 9) + 0.0 for each in numbers)
    elif logical:
        results = truths_of(states, family.by_level)
    else:
        found = [named.get(state, as_number(state)) for state in states]
        if None in found:
            raise ModelError('Its states are not numbers, so "results" must give one for each.')
        results = tuple(each or 0.0 for each in found)
    if logical and sorted(results) != [0, 1]:
        raise ModelError("It needs two states, one for true and one for false.")
    if len(set(results)) < len(results) or not all(map(math.isfinite, results)):
        raise ModelError("Each of its states must stand for a number of its own.")
    for missing in sorted(set(gate.reachable) - set(results)):
        raise ModelError(f"It has no state for the result {missing:g}.")
    return states, results


def read_chosen(family: Family, spec: Spec) -> Table:
    count, each = math.prod(family.shape[:-1]), "a state for each combination of its parents"
    index = {state: position for position, state in enumerate(family.states)}
    rows = np.zeros((count, len(index)))
    for row, state in enumerate(_list(spec, count, f'Node "{family.name}"', each)):
        if state is not None:
            if not isinstance(state, str) or (state := as_declared(state, index)) not in index:
                raise ModelError(f"{family.place(row)}: {state!r} is not one of its states.")
            rows[row, index[state]] = 1
    return Table.from_weights(rows.reshape(family.shape)).as_chosen()


def spec_of(network: Network, node: Node) -> tuple[str, Spec]:
    """One of `KINDS`, and what the builder takes under that name."""
    found = node.distribution
    parents = [network[parent] for parent in node.parents]
    if isinstance(found, Gaussian):
        names = [parent.name for parent in parents if parent.continuous]
        return "gaussian", [
            equation
            and {
                "intercept": equation.intercept,
                **({"weights": dict(zip(names, equation.weights, strict=True))} if names else {}),
                "sd": equation.sd,
            }
            for equation in found.equations
        ]
    if isinstance(found, NoisyMax):
        causes: dict[str, dict[str, Effect]] = {parent.name: {} for parent in parents}
        for axis, state in found.places:
            effect = found.causes[axis].effects[state]
            causes[parents[axis].name][parents[axis].states[state]] = effect
        order = [node.states[state] for state in found.ranking]
        return "noisy", {"order": order, "causes": causes, "leak": found.leak}
    if isinstance(found, Gate):
        inputs = {parent.name: values for parent, values in zip(parents, found.inputs, strict=True)}
        fields = {"function": found.function.value, "inputs": inputs, "results": found.results}
        return "deterministic", fields
    unset = found.unset_rows.tolist()
    if found.chosen:
        states = (node.states[state] for state in found.rows.argmax(axis=1).tolist())
        return "deterministic", [None if u else s for s, u in zip(states, unset, strict=True)]
    return "table", [None if u else row for row, u in zip(found.rows.tolist(), unset, strict=True)]
