"""Changing a node's kind, the same from the Table tab and from the menus."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bneditor.editing.kinds import Kind, change_kind
from bneditor.model.dag import NodeId
from bneditor.model.gate import Function
from bneditor.model.snapshot import Model
from bneditor.ui.state.session import Session

KINDS: dict[Kind | Function, str] = {
    Kind.TABLE: "Table",
    Kind.CONTINUOUS: "Continuous",
    Kind.NOISY: "Noisy-OR, -MAX",
    Kind.CHOSEN: "Chosen states",
    **{function: f"Function: {function.label}" for function in Function},
}


class Binning(NamedTuple):
    """A request to discretise a node, and what that is for."""

    node: NodeId
    then: Callable[[Model], Model] = lambda model: model
    child: NodeId | None = None  # the discrete node that an arrow is to be drawn to


def set_kind(session: Session, kind: Kind | Function, node: NodeId) -> None:
    change = partial(change_kind, node_id=node, kind=kind)
    if session.model.network[node].continuous and kind is not Kind.CONTINUOUS:
        session.binning_requested.emit(Binning(node, change))
    elif kind is Kind.CONTINUOUS:  # its children marginalise it out
        session.edit_runner.run_removal(
            "Change Kind", lambda model, force: change(model, force=force)
        )
    else:
        session.edit("Change Kind", change)
