"""Every way to fill in the gaps of many cases, in flat arrays.

A case takes room only for the states that it lacks, so a few gaps cost little.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bneditor.model.dataset import Values
from bneditor.model.table import Array, Mask


class Gaps:
    """The discrete variables of some cases. One that has no values is missing in them all."""

    def __init__(self, sizes: Mapping[int, int], values: Mapping[int, Values], rows: int) -> None:
        self.sizes, self.rows = sizes, rows
        unknown = np.broadcast_to(np.int8(-1), rows)
        self.values = {v: values.get(v, unknown) for v in sizes}
        self.absent = {v: each < 0 for v, each in self.values.items()}

    def lacking(self, variables: Sequence[int]) -> Mask:
        found = np.zeros(self.rows, bool)
        for variable in variables:
            found |= self.absent[variable]
        return found

    def ways(self, variables: Sequence[int]) -> Array:
        found = np.ones(self.rows)
        for variable in variables:
            found[self.absent[variable]] *= self.sizes[variable]
        return found


class Cells(NamedTuple):
    """For each cell its case, and the states of the variables that were filled in."""

    case: Values
    states: Mapping[int, Values]

    def state(self, gaps: Gaps, variable: int) -> Values:
        known = self.states.get(variable)
        return gaps.values[variable][self.case] if known is None else known

    def places(self, gaps: Gaps, scope: Sequence[int]) -> Values:
        """Each cell's entry in a table over these variables."""
        found = np.zeros(len(self.case), np.int32)
        for variable in scope:
            found *= gaps.sizes[variable]
            found += self.state(gaps, variable)
        return found


class Completions:
    """The cells of some variables for some cases, a case at a time."""

    def __init__(self, gaps: Gaps, variables: Sequence[int], cases: Values) -> None:
        self._gaps, self.variables = gaps, variables
        lengths = gaps.ways(variables)[cases].astype(np.intp)
        starts = lengths.cumsum() - lengths
        self.case = case = cases.astype(np.int32).repeat(lengths)
        self._starts = np.zeros(gaps.rows, np.int32)
        self._starts[cases] = starts
        # These have no gap here, so nothing more is to be summed over.
        self.settled = np.flatnonzero(~gaps.lacking(variables)[case])

    def __len__(self) -> int:
        return len(self.case)

    def cells(self) -> Cells:
        gaps, states = self._gaps, {}
        rest = np.arange(len(self), dtype=np.int32) - self._starts[self.case]
        for variable in reversed(self.variables):
            states[variable] = known = gaps.values[variable][self.case].astype(np.int32)
            open_ = np.flatnonzero(known < 0)
            rest[open_], known[open_] = np.divmod(rest[open_], gaps.sizes[variable])
        return Cells(self.case, states)

    def locate(self, cells: Cells) -> Values:
        """The cell here that agrees with each of those, whose cases must be here."""
        gaps, found = self._gaps, np.zeros(len(cells.case), np.int32)
        for variable in self.variables:
            onward = found * gaps.sizes[variable] + cells.state(gaps, variable)
            found = np.where(gaps.absent[variable][cells.case], onward, found)
        return np.asarray(found + self._starts[cells.case])

    def links(self, cells: Cells) -> Values:
        """`locate`, but one past the end for the cases that have no gap here."""
        lacking = self._gaps.lacking(self.variables)[cells.case]
        return np.where(lacking, self.locate(cells), np.int32(len(self)))
