"""What is selected, what has the focus, and what the pointer is on."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import NoteId
from bneditor.model.snapshot import Model


class Chosen(NamedTuple):
    nodes: frozenset[NodeId] = frozenset()
    notes: frozenset[NoteId] = frozenset()
    arrows: frozenset[Arrow] = frozenset()

    @classmethod
    def of(
        cls,
        nodes: Iterable[NodeId] = (),
        notes: Iterable[NoteId] = (),
        arrows: Iterable[Arrow] = (),
    ) -> Chosen:
        return cls(frozenset(nodes), frozenset(notes), frozenset(arrows))

    @property
    def size(self) -> int:
        return len(self.nodes) + len(self.notes) + len(self.arrows)

    @property
    def is_one_note(self) -> bool:
        return bool(self.notes) and self.size == 1

    def joined(self, other: Chosen) -> Chosen:
        return Chosen(
            self.nodes | other.nodes, self.notes | other.notes, self.arrows | other.arrows
        )

    def toggled(self, other: Chosen) -> Chosen:
        return Chosen(
            self.nodes ^ other.nodes, self.notes ^ other.notes, self.arrows ^ other.arrows
        )


class Selection(QObject):
    """Commands act on the selection. The focus is the node whose sets are shown."""

    changed = Signal()
    pointed_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.chosen = Chosen()
        self.focus: NodeId | None = None
        self.pointed: NodeId | None = None
        self._hovered: NodeId | None = None

    @property
    def shown_focus(self) -> NodeId | None:
        """The focus or, while none is chosen, the node under the pointer on the canvas."""
        return self._hovered if self.focus is None else self.focus

    @property
    def pointed_from_afar(self) -> bool:
        """Whether the pointer is on the node's name in a panel, and not on the node itself."""
        return self.pointed != self._hovered

    @property
    def subject(self) -> NodeId | None:
        """The node that a command about one node acts on."""
        return min(self.chosen.nodes) if len(self.chosen.nodes) == 1 else self.focus

    def choose(self, chosen: Chosen) -> None:
        self._set(chosen, self.focus)

    def focus_on(self, node: NodeId) -> None:
        self._set(Chosen.of([node]), node)

    def clear(self) -> None:
        self._set(Chosen(), None)

    def _set(self, chosen: Chosen, focus: NodeId | None) -> None:
        if (chosen, focus) != (self.chosen, self.focus):
            self.chosen, self.focus = chosen, focus
            self.changed.emit()

    def point_at(self, node: NodeId | None, *, on_canvas: bool) -> None:
        shown, before = self.shown_focus, (self.pointed, self._hovered)
        self.pointed, self._hovered = node, node if on_canvas else None
        if self.shown_focus != shown:
            self.changed.emit()
        elif (self.pointed, self._hovered) != before:
            self.pointed_changed.emit()

    def start_with(self, focus: NodeId | None) -> None:
        self.chosen, self.focus = Chosen(), focus
        self.pointed = self._hovered = None

    def drop_missing(self, model: Model) -> None:
        """Forget what an edit removed. The edit itself announces the change."""
        nodes = model.network.nodes
        self.chosen = Chosen.of(
            filter(nodes.__contains__, self.chosen.nodes),
            filter(model.diagram.notes.__contains__, self.chosen.notes),
            filter(model.network.dag.has_arrow, self.chosen.arrows),
        )
        self.focus, self.pointed, self._hovered = (
            node if node in nodes else None for node in (self.focus, self.pointed, self._hovered)
        )
