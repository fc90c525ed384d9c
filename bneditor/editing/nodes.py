"""Adding, naming and removing nodes."""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from bneditor.editing.columns import data_after_rename
from bneditor.editing.marginalisation import marginalise_parents
from bneditor.editing.placing import place_nodes
from bneditor.editing.replacing import with_nodes
from bneditor.editing.steps import each_step, follow_rename, forget_nodes
from bneditor.model import limits
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Point
from bneditor.model.evidence import without
from bneditor.model.gaussian import Equation, Gaussian
from bneditor.model.network import DEFAULT_STATES, Node
from bneditor.model.snapshot import Model
from bneditor.model.table import Table


def tidy_name(typed: str) -> str:
    """Stray spaces would make two names that look the same."""
    return " ".join(typed.split())


class Namer:
    """Gives each name itself if it is free, and otherwise the first free "name 2", "name 3"…"""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))

    def fresh(self, name: str) -> str:
        stem = re.sub(r" \d+$", "", name)[: limits.NAME_LENGTH - 8]
        while name in self._taken:
            name = f"{stem} {next(self._numbers[stem])}"
        self._taken.add(name)
        return name


def add_node(model: Model, position: Point) -> Model:
    """Add a node with the id `model.network.next_id`."""
    network = model.network
    name = Namer(model.names).fresh("Node 1")
    node = Node(network.next_id, name, DEFAULT_STATES, (), Table.blank([len(DEFAULT_STATES)]))
    return place_nodes(with_nodes(model, node), {node.id: position})


def add_continuous_child(model: Model, parent: NodeId, position: Point) -> Model:
    """Add a node that is its continuous parent plus noise, with the id `model.network.next_id`."""
    follows = Gaussian((0,), (Equation(0.0, (1.0,), 1.0),))
    node = Node(model.network.next_id, Namer(model.names).fresh("Node 1"), (), (parent,), follows)
    return place_nodes(with_nodes(model, node), {node.id: position})


def rename_node(model: Model, node: NodeId, name: str) -> Model:
    old, new = model.network[node], tidy_name(name)
    renamed = follow_rename(with_nodes(model, replace(old, name=new)), old.name, new)
    return replace(renamed, data=data_after_rename(model, node, new))


def describe_node(model: Model, node: NodeId, description: str) -> Model:
    return with_nodes(model, replace(model.network[node], description=description))


def mark_latent(model: Model, nodes: Collection[NodeId], latent: bool) -> Model:
    return with_nodes(model, *(replace(model.network[node], latent=latent) for node in nodes))


def remove_nodes(
    model: Model, nodes: Collection[NodeId], force: bool = False, arrows: Collection[Arrow] = ()
) -> Model:
    """Remove the nodes and their findings, and marginalise them out of their children.

    `arrows` go in the same step, so that all is weighted by the original joint. See
    `marginalise_parents` for `force` and the errors.
    """
    if not nodes and not arrows:
        return model
    network, gone = model.network, set(nodes)
    outgoing = [(node, child) for node in gone for child in network.dag.children[node]]
    changed = marginalise_parents(
        network, [a for a in (*outgoing, *arrows) if a[1] not in gone], force
    )
    positions = {node: at for node, at in model.diagram.positions.items() if node not in gone}
    model = replace(
        each_step(model, lambda step: forget_nodes(step, gone, network)),
        diagram=replace(model.diagram, positions=positions),
        evidence=without(model.evidence, gone),
        view=replace(model.view, focus=None) if model.view.focus in gone else model.view,
    )
    return with_nodes(model, *changed, removed=gone)
