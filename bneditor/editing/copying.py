"""Copying part of a model, and putting it into the same one or another."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from bneditor.editing.nodes import Namer, remove_nodes
from bneditor.editing.placing import next_note_id, shift, write_note
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Diagram, NoteId, Point
from bneditor.model.network import Node
from bneditor.model.snapshot import Model


def extract(
    model: Model, nodes: Collection[NodeId], notes: Collection[NoteId], force: bool = False
) -> Model:
    """The chosen part as a model of its own, with the parents left behind marginalised out."""
    rest = remove_nodes(model, model.network.nodes.keys() - set(nodes), force)
    kept = {key: note for key, note in model.diagram.notes.items() if key in notes}
    # The counts of a learned table come from the data, which a copy leaves behind.
    network = rest.network.without_counts(rest.network.nodes)
    return Model(network, Diagram(rest.diagram.positions, kept), drafts=rest.drafts)


def joined_part(model: Model, nodes: Collection[NodeId]) -> Model:
    """All that is joined to the nodes. The rest cannot affect it, so no number changes."""
    kept = model.network.dag.joined(nodes)
    if len(kept) in (0, len(model.network)):
        return model
    return remove_nodes(model, model.network.nodes.keys() - kept)


def insert(model: Model, part: Model, offset: Point) -> Model:
    """Add a whole model, every node of which has a position. Names that are taken get a number."""
    return _add(model, part, part.network, part.diagram.notes, offset)


def duplicate(
    model: Model, nodes: Collection[NodeId], notes: Collection[NoteId], offset: Point
) -> Model:
    """Copies keep their tables, and so their arrows from parents that are not copied."""
    chosen = [node for node in model.network if node.id in nodes]
    return _add(model, model, chosen, notes, offset)


def _add(
    model: Model, source: Model, nodes: Iterable[Node], notes: Iterable[NoteId], offset: Point
) -> Model:
    originals, diagram, drafts = list(nodes), source.diagram, source.drafts.rows
    ids = {node.id: new for new, node in enumerate(originals, model.network.next_id)}
    namer = Namer(model.names)
    copies = []
    for node in originals:
        name = namer.fresh(node.name)
        parents = tuple(ids.get(parent, parent) for parent in node.parents)
        copies.append(
            replace(
                node,
                id=ids[node.id],
                name=name,
                parents=parents,
                identifier=node.identifier if name == node.name else "",
            )
        )
    positions = dict(model.diagram.positions)
    positions |= {new: diagram.positions[old] for old, new in ids.items()}
    model = replace(
        model,
        network=model.network.replacing(copies) if copies else model.network,
        diagram=replace(model.diagram, positions=positions),
    )
    model = model.with_drafts({ids[old]: rows for old, rows in drafts.items() if old in ids})
    note_ids = dict(enumerate(notes, next_note_id(model)))
    for new, old in note_ids.items():
        model = write_note(model, new, diagram.notes[old])
    return shift(model, ids.values(), note_ids.keys() & model.diagram.notes.keys(), offset)
