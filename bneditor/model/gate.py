"""Nodes that are a function of their parents.

Each state stands for a number. Those are kept, not read from the names each time, so that
reordering or renaming states changes no probability.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bneditor.errors import ModelError, TooLargeError
from bneditor.model import limits
from bneditor.model.chain import Chain
from bneditor.model.state_names import as_number, numbers_of, truths_of
from bneditor.model.table import Array, Mask, StateOrder, check_cells, one_hot
from bneditor.options import Option


class Function(Option):
    AND = "and"
    OR = "or"
    NOT = "not"
    XOR = "xor"
    SUM = "sum"
    COUNT = "count"
    MIN = "min"
    MAX = "max"

    @property
    def label(self) -> str:
        return self.upper() if self.is_logical else str(self)

    @property
    def is_logical(self) -> bool:
        return self in (Function.AND, Function.OR, Function.NOT, Function.XOR)

    @property
    def reads_truth(self) -> bool:
        return self.is_logical or self is Function.COUNT

    def inputs_of(self, states: Sequence[str], by_level: bool = True) -> tuple[float, ...]:
        return (truths_of if self.reads_truth else numbers_of)(states, by_level)


# How each takes in one more parent, and what it gives without any. NOT is true if none is.
_FOLDS: dict[Function, tuple[Callable[[float, float], float], float | None]] = {
    Function.AND: (min, 1),
    Function.OR: (max, 0),
    Function.NOT: (lambda so_far, value: min(so_far, 1 - value), 1),
    Function.XOR: (operator.ne, 0),
    Function.SUM: (operator.add, 0),
    Function.COUNT: (operator.add, 0),
    Function.MIN: (min, None),
    Function.MAX: (max, None),
}


@dataclass(frozen=True)
class Gate(Chain):
    function: Function
    inputs: tuple[tuple[float, ...], ...]  # for each parent, what each of its states counts as
    results: tuple[float, ...]  # what each of the node's own states stands for

    has_unset = False
    parameters = 0

    @property
    def shape(self) -> tuple[int, ...]:
        return (*map(len, self.inputs), len(self.results))

    def _step(self, so_far: float | None, value: float) -> float:
        # Rounded, so that 0.1 + 0.2 and 0.3 are one result.
        return value if so_far is None else round(_FOLDS[self.function][0](so_far, value), 9) + 0.0

    @functools.cached_property
    def _stages(self) -> list[Sequence[float | None]]:
        """The results that can be reached before each parent, and after the last."""
        stages: list[Sequence[float | None]] = [[_FOLDS[self.function][1]]]
        cells = 0
        for values in self.inputs:
            reached: set[float] = set()
            distinct = set(values)
            for so_far in stages[-1]:
                reached.update(self._step(so_far, value) for value in distinct)
                if len(reached) > limits.RESULTS:
                    raise TooLargeError(
                        f"A {self.function} can have at most {limits.RESULTS:,} results."
                    )
            cells += len(stages[-1]) * len(values) * len(reached)
            check_cells(cells)
            stages.append(sorted(reached))
        return stages

    @property
    def reachable(self) -> tuple[float, ...]:
        return tuple(float(result or 0) for result in self._stages[-1])

    @functools.cached_property
    def cells(self) -> int:
        """Those of its links."""
        widths = [*map(len, self._stages[:-1]), len(self.results)]
        return sum(a * len(v) * b for a, v, b in zip(widths, self.inputs, widths[1:], strict=False))

    def _links(self) -> list[Array]:
        if not self.inputs:
            return [np.array([[[result == self.reachable[0] for result in self.results]]], float)]
        links = []
        afters = [*self._stages[1:-1], self.results]
        for before, values, after in zip(self._stages, self.inputs, afters, strict=False):
            place = {result: index for index, result in enumerate(after)}
            onward = [[place[self._step(so_far, value)] for value in values] for so_far in before]
            links.append(one_hot(onward, len(after)))
        return links

    @functools.cached_property
    def places(self) -> list[tuple[int, int]]:
        """The parent and its state, for each row."""
        return [(axis, s) for axis, values in enumerate(self.inputs) for s in range(len(values))]

    @functools.cached_property
    def rows(self) -> Array:
        return np.array([value for values in self.inputs for value in values], float)[:, None]

    @property
    def unset_rows(self) -> Mask:
        return np.zeros(len(self.rows), dtype=bool)

    def with_rows(self, rows: Array, unset: Mask) -> Self:
        numbers = iter(rows[:, 0].tolist())
        inputs = tuple(tuple(next(numbers) for _ in values) for values in self.inputs)
        return replace(self, inputs=inputs)

    def checked_input(self, value: float) -> float:
        if self.function.reads_truth and value not in (0, 1):
            raise ModelError(f"A state counts as 1 (true) or 0 (false), not {value:g}.")
        if not abs(value) <= limits.INPUT:
            raise ModelError(
                f"A state counts as a number within ±{limits.INPUT:,.0f}, not {value:.12g}."
            )
        return round(value, 9) + 0.0

    def check_numbers(self) -> None:
        for value in set().union(*self.inputs):
            self.checked_input(value)

    def with_parent(self, states: Sequence[str]) -> Self:
        return replace(self, inputs=(*self.inputs, self.function.inputs_of(states)))

    def with_parent_order(self, axes: Sequence[int]) -> Self:
        return replace(self, inputs=tuple(self.inputs[axis] for axis in axes))

    def with_parent_states(self, axis: int, order: StateOrder, names: Sequence[str]) -> Self:
        """A state that is new, or was given a number for a name, counts as its name says."""
        values, truth = self.inputs[axis], self.function.reads_truth

        def value(old: int | None, name: str) -> float:
            if old is not None:
                return values[old]
            if (number := as_number(name)) is not None:
                return float(bool(number)) if truth else number
            return 0.0 if truth else max(values) + 1

        inputs = (
            *self.inputs[:axis],
            tuple(map(value, order, names, strict=False)),
            *self.inputs[axis + 1 :],
        )
        return replace(self, inputs=inputs)

    def with_own_states(self, order: StateOrder) -> Self:
        if None in order or len(order) != len(self.results):
            raise ModelError(
                "The states of this node follow from its function. To add or remove one, change "
                "its kind to Table."
            )
        return replace(self, results=tuple(self.results[old or 0] for old in order))

    def result_names(self, parent_states: Sequence[Sequence[str]]) -> tuple[str, ...]:
        """For each reachable result, its number; for a min or max, the parents' name for it."""
        names: dict[float, set[str]] = {}
        for states, values in zip(parent_states, self.inputs, strict=True):
            for name, value in zip(states, values, strict=True):
                names.setdefault(value, set()).add(name)
        found = [name for result in self.reachable for name in names.get(result, ())]
        picks = self.function in (Function.MIN, Function.MAX)
        if picks and len(found) == len(set(found)) == len(self.reachable):
            return tuple(found)
        return tuple(f"{result:.15g}" for result in self.reachable)
