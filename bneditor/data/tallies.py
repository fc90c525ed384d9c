"""A contingency table that is typed, as data."""

import itertools
import math
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bneditor.data.counting import tabulate
from bneditor.errors import Error, ModelError, TooLargeError
from bneditor.model import limits
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Column, Dataset, as_codes
from bneditor.model.network import check_names, first_repeat
from bneditor.model.snapshot import Model
from bneditor.model.table import Array

MOST_VARIABLES = 6
MOST_CELLS = 1024


class Variable(NamedTuple):
    name: str
    states: tuple[str, ...]


def check_variables(variables: Sequence[Variable]) -> None:
    names = [name for name, _ in variables]
    if not 2 <= len(names) <= MOST_VARIABLES:
        raise ModelError(f"A table has from 2 to {MOST_VARIABLES} variables.")
    if len(set(names)) < len(names):
        raise ModelError(f'Two variables cannot share the name "{first_repeat(names)}".')
    for variable in variables:
        check_names(*variable)
    if math.prod(len(states) for _, states in variables) > MOST_CELLS:
        raise TooLargeError(f"A typed table has at most {MOST_CELLS:,} cells. Use a file for more.")


def parse_count(text: str) -> float:
    if not re.fullmatch(r"[0-9]{0,13}|[1-9][0-9]{0,2}([, ][0-9]{3}){1,4}", text := text.strip()):
        raise ModelError(f'"{text[:40]}" is not a count. Type a whole number, such as 27.')
    if (count := float(re.sub("[, ]", "", text) or 0)) > limits.COUNT:
        raise ModelError(f"A count can be at most {limits.COUNT:,}.")
    return count


def moved_states(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """Each old state's index: that of its name, or else the first that no name has claimed."""
    free = (at for at in itertools.count() if at >= len(new) or new[at] not in old)
    return [new.index(state) if state in new else next(free) for state in old]


def as_dataset(variables: Sequence[Variable], counts: Array) -> Dataset:
    places = np.indices(counts.shape).reshape(counts.ndim, -1)
    columns = (
        Column(name, states, as_codes(codes, len(states)))
        for (name, states), codes in zip(variables, places, strict=True)
    )
    return Dataset(tuple(columns), counts.ravel().copy(), private=False)


def can_edit_as_table(data: Dataset) -> bool:
    """Whether `data` are complete, discrete and few enough to be edited as one table."""
    try:
        check_variables([Variable(column.name, column.states) for column in data.columns])
    except Error:
        return False
    return all(column.complete for column in data.columns)


def first_table(model: Model, chosen: Collection[NodeId]) -> tuple[list[Variable], Array]:
    """The model's counts; else an empty table over the chosen nodes, all nodes, or A and B."""
    data, network = model.data, model.network
    if data and can_edit_as_table(data):
        variables = [Variable(column.name, column.states) for column in data.columns]
        return variables, tabulate(data.columns, data.counts)
    variables = [Variable(name, ("yes", "no")) for name in "AB"]
    for nodes in (network.nodes, chosen):
        with suppress(Error):
            tried = [Variable(n.name, n.states) for n in network if n.id in nodes]
            check_variables(tried)
            variables = tried
    return variables, np.zeros([len(states) for _, states in variables])
