"""Keeping the data's names in line with the network's."""

from dataclasses import replace

from bneditor.model.dag import NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.names import folded, matches
from bneditor.model.snapshot import Model


def data_after_rename(
    model: Model, node: NodeId, new: str, state: str | None = None
) -> Dataset | None:
    """The data once the node, or else that state of it, is called `new`.

    A name that the data have already is left to match: the rename is then meant to do that.
    """
    data = model.data
    if data is None or (column := data.by_node(model.network).get(node)) is None:
        return data
    if folded(new) in map(folded, data.names if state is None else column.states):
        return data
    if state is None:
        changed = replace(column, name=new)
    else:
        old = matches(model.network[node].states, column.states).get(state)
        changed = replace(column, states=tuple(new if s == old else s for s in column.states))
    return replace(data, columns=tuple(changed if c is column else c for c in data.columns))
