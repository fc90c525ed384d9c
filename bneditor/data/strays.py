"""Values of a column that its node lacks, and reading them as something else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bneditor.errors import ModelError, closest, listing
from bneditor.model.dataset import MISSING, Column, Dataset
from bneditor.model.network import Node

_MOST_NAMED = 5


class Stray(NamedTuple):
    value: str
    nearest: str | None = None  # a state of the node, as the column spells it if it has it


class StrayError(ModelError):
    def __init__(self, message: str, strays: Sequence[Stray] = ()) -> None:
        super().__init__(message)
        self.strays = strays


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """What the name may be a slip for. X1 and X2 are alike, but neither is a slip for the other."""
    digits = re.findall(r"\d+", name)
    alike = [each for each in known if re.findall(r"\d+", each) == digits]
    return closest(name, alike[:200], likeness)


def stray_error(
    column: Column, node: Node, values: Sequence[str], placed: Mapping[str, int]
) -> StrayError:
    """`placed` has the node's state for each of the column's other values."""
    meant = {text: state for text in values[:_MOST_NAMED] if (state := nearest(text, node.states))}
    hints = [f'"{state}"' + f' for "{text}"' * (len(values) > 1) for text, state in meant.items()]
    message = (
        f'The column "{column.name}" has {_quoted(values, _MOST_NAMED + 1)}, which the node '
        f'"{node.name}" does not. Its states are {_quoted(node.states, 8)}.'
    )
    # A second spelling of one state would not meet the node either.
    spelt = {node.states[at]: text for text, at in placed.items()}
    offers = {text: spelt.get(state, state) for text, state in meant.items()}
    return StrayError(
        message + f" Did you mean {listing(hints)}?" * bool(hints),
        [Stray(text, offers.get(text)) for text in values],
    )


def _quoted(texts: Sequence[str], most: int) -> str:
    return listing([f'"{text}"' for text in texts], most)


def reading_as(data: Dataset, name: str, value: str, meant: str | None) -> Dataset:
    """With one value of a column renamed, merged with another or, for None, missing."""
    old = data.column(name)
    if value not in old.states:
        return data
    texts = [meant if state == value else state for state in old.states]
    if not (states := [*dict.fromkeys(filter(None, texts))]):
        raise ModelError(f'The column "{name}" would have no values. Leave it out instead.')
    new = old.recoded(states, [states.index(text) if text else MISSING for text in texts])
    return replace(data, columns=tuple(new if each is old else each for each in data.columns))
