"""Commands that act on what is selected on the canvas."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QPointF, QRectF

from bneditor.editing import arrows, nodes, placing
from bneditor.errors import listing
from bneditor.graph.layout import layout
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Point
from bneditor.model.snapshot import Model
from bneditor.ui.canvas import arranging, shapes
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.canvas.typist import NOTE_FIELD
from bneditor.ui.canvas.view import Canvas
from bneditor.ui.state.selection import Chosen

_LAYOUT_SYNC_TIMEOUT_SECONDS = 0.015


class Operations:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._session = canvas.session
        self._selection = canvas.session.selection
        self.layout_slot = canvas.session.tasks.create_slot()
        canvas.session.document.revised.connect(self.layout_slot.cancel)

    def add_node(self) -> None:
        canvas = self._canvas
        canvas.add_node(canvas.room_near(canvas.new_node_rect(canvas.pointer_or_middle())))

    def add_child(self) -> None:
        canvas, parent = self._canvas, self._selection.subject
        if parent is not None:
            rect = scene_rect(canvas.sheet.nodes[parent])
            below = canvas.new_node_rect(QPointF(rect.center().x(), rect.bottom() + 120))
            canvas.add_node(canvas.room_near(below), parent)

    def add_note(self) -> None:
        canvas = self._canvas
        wanted = QRectF(QPointF(), NOTE_FIELD)
        wanted.moveCenter(canvas.pointer_or_middle())
        x, y = canvas.room_near(wanted)
        canvas.add_note((x - wanted.width() / 2, y - wanted.height() / 2))

    def rename(self) -> None:
        chosen, node = self._selection.chosen, self._selection.subject
        if chosen.is_one_note:
            note = min(chosen.notes)
            self._canvas.typist.note(note, self._session.model.diagram.notes[note].position)
        elif node is not None:
            self._canvas.reveal_node(node)
            self._canvas.typist.name(node)

    def delete(self, label: str = "Delete", chosen: Chosen | None = None) -> None:
        """Delete `chosen`, by default the selection."""
        chosen = chosen or self._selection.chosen

        def change(model: Model, force: bool) -> Model:
            model = placing.remove_notes(model, chosen.notes)
            return nodes.remove_nodes(model, chosen.nodes, force, chosen.arrows)

        self._session.edit_runner.run_removal(label, change)

    def turn_arrow(self, keep_joint: bool) -> None:
        session, arrow = self._session, min(self._selection.chosen.arrows)
        turned = (arrow[1], arrow[0])
        before = {*session.model.network.dag.arrows(), turned}

        def select_turned() -> None:
            self._selection.choose(Chosen.of(arrows=[turned]))

        if not keep_joint:
            session.edit_runner.run_removal(
                "Flip Arrow",
                lambda model, force: arrows.flip_arrow(model, arrow, force),
                select_turned,
            )
        elif session.edit("Reverse Arrow", lambda model: arrows.reverse_arrow(model, arrow)):
            select_turned()
            network = session.model.network
            added = [" → ".join(network.names(a)) for a in network.dag.arrows() if a not in before]
            if added:
                session.tell(
                    f"Added {listing(added, most=4)} to keep the joint distribution. "
                    "To turn the arrow alone, undo and use Flip Arrow."
                )

    def _subjects(self) -> list[NodeId]:
        focus = self._selection.focus
        return list(self._selection.chosen.nodes or ([] if focus is None else [focus]))

    def all_latent(self) -> bool:
        network = self._session.model.network
        return bool(chosen := self._subjects()) and all(network[node].latent for node in chosen)

    def toggle_latent(self) -> None:
        chosen, latent = self._subjects(), not self.all_latent()
        self._session.edit("Mark as Latent", lambda model: nodes.mark_latent(model, chosen, latent))

    def select_all(self) -> None:
        model = self._session.model
        self._selection.choose(Chosen.of(model.network.nodes, model.diagram.notes))

    def escape(self) -> None:
        if not self._canvas.cancel_gesture():
            self._selection.clear()

    def walk(self, dx: int, dy: int, extend: bool = False) -> None:
        """Focus the nearest node in a direction, or add it to the selection."""
        positions, chosen = self._session.model.diagram.positions, self._selection.chosen
        here = self._selection.subject
        middle = self._canvas.visible_rect.center()
        x, y = (middle.x(), middle.y()) if here is None else positions[here]
        costs = {}
        for node, (other_x, other_y) in positions.items():
            ahead = (other_x - x) * dx + (other_y - y) * dy
            aside = abs((other_x - x) * dy + (other_y - y) * dx)
            if here is None or ahead > 1:
                costs[node] = abs(ahead) + 2 * aside
        if costs:
            self._session.go_to(found := min(costs, key=costs.__getitem__))
            if extend:
                self._selection.choose(chosen.joined(Chosen.of([found])))

    def next_arrow(self) -> None:
        """Select each arrow of the focus in turn."""
        focus = self._selection.focus
        if focus is not None and (around := self._session.model.network.dag.arrows_at(focus)):
            chosen = self._selection.chosen.arrows
            index = next((i for i, arrow in enumerate(around) if arrow in chosen), -1)
            self._selection.choose(Chosen.of(arrows=[around[(index + 1) % len(around)]]))

    def next_note(self) -> None:
        notes, chosen = list(self._session.model.diagram.notes), self._selection.chosen.notes
        index = next((i for i, note in enumerate(notes) if note in chosen), -1)
        note = notes[(index + 1) % len(notes)]
        self._selection.choose(Chosen.of(notes=[note]))
        self._canvas.reveal(scene_rect(self._canvas.sheet.notes[note]))

    def nudge(self, dx: int, dy: int) -> None:
        chosen, step = self._selection.chosen, (dx * arranging.GRID, dy * arranging.GRID)
        self._session.edit(
            "Move", lambda m: placing.shift(m, chosen.nodes, chosen.notes, step), ("nudge", chosen)
        )

    def arrange(
        self, label: str, place: Callable[[Mapping[NodeId, QRectF]], Mapping[NodeId, Point]]
    ) -> None:
        items = self._canvas.sheet.nodes
        centres = place({node: scene_rect(items[node]) for node in self._selection.chosen.nodes})
        self._session.edit(label, lambda model: placing.place_nodes(model, centres))

    def tidy(self) -> None:
        network = self._session.model.network
        sizes = shapes.layout_sizes(network)

        def apply(centres: Mapping[NodeId, Point]) -> None:
            self._session.edit("Tidy Layout", lambda model: placing.place_nodes(model, centres))
            self._canvas.fit()

        self.layout_slot.submit(
            lambda: layout(network.dag, sizes),
            apply,
            lambda error: self._session.refuse(str(error)),
            sync_timeout=_LAYOUT_SYNC_TIMEOUT_SECONDS,
        )
