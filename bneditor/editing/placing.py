"""Moving nodes and writing notes. None of it touches the network, so nothing is recomputed."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bneditor.model import limits
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Note, NoteId, Point
from bneditor.model.snapshot import Model


def _tidy(point: Point) -> Point:
    """A point that reads well in a file and is within what a file may hold."""
    x, y = (max(-limits.COORDINATE, min(round(value, 1), limits.COORDINATE)) for value in point)
    return float(x), float(y)


def place_nodes(model: Model, positions: Mapping[NodeId, Point]) -> Model:
    moved = {node: _tidy(point) for node, point in positions.items() if node in model.network.nodes}
    diagram = replace(model.diagram, positions={**model.diagram.positions, **moved})
    return replace(model, diagram=diagram)


def shift(model: Model, nodes: Collection[NodeId], notes: Collection[NoteId], by: Point) -> Model:
    def moved(point: Point) -> Point:
        return point[0] + by[0], point[1] + by[1]

    for note in notes:
        old = model.diagram.notes[note]
        model = write_note(model, note, Note(old.text, moved(old.position)))
    return place_nodes(model, {node: moved(model.diagram.positions[node]) for node in nodes})


def next_note_id(model: Model) -> NoteId:
    return max(model.diagram.notes, default=-1) + 1


def write_note(model: Model, note_id: NoteId, note: Note) -> Model:
    """Add or replace a note. One with no text is removed."""
    if not note.text.strip():
        return remove_notes(model, [note_id])
    notes = {**model.diagram.notes, note_id: Note(note.text, _tidy(note.position))}
    return replace(model, diagram=replace(model.diagram, notes=notes))


def remove_notes(model: Model, notes: Collection[NoteId]) -> Model:
    kept = {key: note for key, note in model.diagram.notes.items() if key not in notes}
    return replace(model, diagram=replace(model.diagram, notes=kept))
