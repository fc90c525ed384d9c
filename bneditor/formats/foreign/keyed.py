"""Tables that are given row by row, each under its parents' states, as in BIF and DSC."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum

import numpy as np

from bneditor.errors import FileError, ModelError
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import at_line, numbers
from bneditor.formats.foreign.variables import Causes, Rows, Variable
from bneditor.model.table import Array, row_label


class Key(Enum):
    DEFAULT = "the default row"  # every row that is not listed
    TABLE = "the table"  # all the rows, with the node's own states slowest


type Entry = tuple[tuple[int, ...] | Key, str]  # and its numbers
_NET_OF_LEAK = "Read as noisy-MAX, with each cause's row taken to be without the leak: {}."


class KeyedTable:
    def __init__(self, variable: Variable, entries: Sequence[Entry], line_of: Callable[[int], int]):
        """`line_of` gives an entry's line."""
        self._variable = variable
        self._entries = entries
        self._line_of = line_of

    def rows(self) -> Rows:
        variable, keys = self._variable, [key for key, _ in self._entries]
        *sizes, width = variable.shape
        self._check_repeats(keys)
        source = np.full(math.prod(sizes), -1)  # each row's entry
        values = np.empty((len(source), width))
        if Key.DEFAULT in keys:
            source[:] = at = keys.index(Key.DEFAULT)
            values[:] = self._numbers(at, width)
        if Key.TABLE in keys:
            source[:] = at = keys.index(Key.TABLE)
            values = variable.rows(self._numbers(at, values.size), own_slowest=True).values
        if listed := [at for at, key in enumerate(keys) if isinstance(key, tuple)]:
            if Key.TABLE in keys:
                raise self._fault(listed[0], "rows are given twice.")
            strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
            places = np.array([keys[at] for at in listed], int) @ np.array(strides, int)
            source[places], values[places] = listed, self._many(listed, width)
        if source.min() < 0:
            row = row_label(int(source.argmin()), variable.headings)
            raise ModelError(f"there is no row for {row or 'its prior'}.")
        return Rows(values, None, lambda row: self._line_of(int(source[row])))

    def causes(self, importer: Importer) -> Causes | Rows:
        """The leak is the row of all first states, and a cause's has one other."""
        variable, width = self._variable, len(self._variable.states)
        if len(self._entries) == math.prod(
            len(parent.states) for parent in variable.parents
        ) or any(key is Key.TABLE for key, _ in self._entries):
            return self.rows()  # it is written out in full
        self._check_repeats([key for key, _ in self._entries])
        effects: list[list[list[float] | None]] = [[None] * len(p.states) for p in variable.parents]
        leak = None
        for at, (key, _) in enumerate(self._entries):
            if not isinstance(key, tuple) or sum(map(bool, key)) > 1:
                raise self._fault(at, "a row of a noisy-MAX must have at most one cause present.")
            if present := [axis for axis, state in enumerate(key) if state]:
                effects[present[0]][key[present[0]]] = self._numbers(at, width).tolist()
            else:
                leak = self._numbers(at, width).tolist()
        for parent, rows in zip(variable.parents, effects, strict=True):
            if None in rows[1:]:
                state = parent.states[rows.index(None, 1)]
                raise ModelError(f"there is no row for {parent.identifier} = {state}.")
        importer.remark(_NET_OF_LEAK, variable)
        return Causes(effects, leak, range(width)[::-1])

    def _check_repeats(self, keys: Sequence[tuple[int, ...] | Key]) -> None:
        if len(set(keys)) < len(keys):
            first: dict[object, int] = {}
            at = next(at for at, key in enumerate(keys) if first.setdefault(key, at) != at)
            which = key.value if isinstance(key := keys[at], Key) else "this row"
            raise self._fault(at, f"{which} is given twice.")

    def _many(self, listed: Sequence[int], width: int) -> Array:
        texts = ";".join([self._entries[at][1] for at in listed])
        lines = texts.replace(",", " ").replace("\n", " ").split(";")
        # In one call if all is well, and otherwise row by row, to find the fault.
        with suppress(ValueError):
            found = np.loadtxt(lines, comments=None, ndmin=2) if lines[0].strip() else np.empty(0)
            if found.shape == (len(listed), width):
                return found
        return np.array([self._numbers(at, width) for at in listed])

    def _numbers(self, at: int, count: int) -> Array:
        try:
            return numbers(self._entries[at][1], count)
        except ModelError as error:
            raise self._fault(at, str(error)) from None

    def _fault(self, at: int, cause: str) -> FileError:
        return at_line(self._line_of(at), f'Node "{self._variable.identifier}": {cause}')
