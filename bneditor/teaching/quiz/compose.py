"""Putting a quiz together."""

import itertools
import random
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bneditor.editing.copying import extract
from bneditor.errors import ModelError, counted
from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Diagram
from bneditor.model.evidence import Evidence
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.model.table import Table
from bneditor.notation import Notation
from bneditor.progress import Checkpoint, carry_on
from bneditor.teaching.case import Case
from bneditor.teaching.playback import Setting
from bneditor.teaching.quiz import blanket, direction, equivalence, separation
from bneditor.teaching.quiz.question import Kind, Picture, Question, deal
from bneditor.teaching.report import Report
from bneditor.teaching.topics import table

MOST_NODES = 12
MOST_QUESTIONS = 100
_PIECE = 7
_DRAFTERS = {
    Kind.SEPARATION: separation.drafts,
    Kind.BLANKET: blanket.drafts,
    Kind.DIRECTION: direction.drafts,
    Kind.EQUIVALENCE: equivalence.drafts,
}
_NEEDS = {
    Kind.SEPARATION: "One on separation needs two nodes with no arrow between them.",
    Kind.BLANKET: "One on a blanket needs an arrow.",
    Kind.DIRECTION: "One on bars needs all nodes discrete, and every table filled in and of "
    f"at most {table.MOST_ROWS} rows and {table.MOST_STATES} states.",
    Kind.EQUIVALENCE: "One on equivalence needs arrows that cannot all be turned freely.",
}
_TURNS = [
    Kind.SEPARATION,
    Kind.DIRECTION,
    Kind.BLANKET,
    Kind.SEPARATION,
    Kind.DIRECTION,
    Kind.EQUIVALENCE,
]


@dataclass(frozen=True, slots=True)
class Quiz:
    model: Model  # what the questions are about: a large network's piece, taken by itself
    is_piece: bool
    seed: int
    notation: Notation
    questions: list[Question]

    def tables(self) -> list[Report]:
        """Every node's table, if a question needs them."""
        needed = any(question.kind is Kind.DIRECTION for question in self.questions)
        return [self.table(node, {}) for node in self.model.network.nodes if needed]

    def table(self, node: NodeId, evidence: Evidence) -> Report:
        table.write(Case(Inquiry(Engine(self.model)), evidence, [node]), report := Report())
        return report

    def shortfall(self, wanted: int) -> list[str]:
        found = counted(len(self.questions), "question")
        return [f"This network gives only {found}."] * (len(self.questions) < wanted)

    def setting(self, picture: Picture) -> Setting:
        model = replace(self.model, evidence=picture.step.evidence)
        if picture.flipped:
            model = replace(model, network=_flipped(model.network, picture))
        return Setting(model, picture.step, picture.previous)


def _flipped(network: Network, picture: Picture) -> Network:
    """Only for drawing: with one state a node, no table can grow."""
    parents = network.dag.flipped(picture.flipped).parents
    return Network(
        replace(
            node,
            states=("any",),
            parents=parents[node.id],
            distribution=Table.blank([1] * (len(parents[node.id]) + 1)),
        )
        for node in network
    )


def compose(
    model: Model,
    count: int = 10,
    seed: int = 1,
    kinds: Iterable[str] = Kind,
    nodes: Collection[NodeId] = (),
    notation: Notation = Notation.PERCENT,
    stop: Checkpoint = carry_on,
) -> Quiz:
    """Up to `count` questions: a small network may not hold so many that are fair."""
    asked_for = {Kind.named(kind) for kind in kinds}
    if not 1 <= count <= MOST_QUESTIONS:
        raise ModelError(f"A quiz has from 1 to {MOST_QUESTIONS} questions, not {count}.")
    if len(nodes) > MOST_NODES:
        raise ModelError(f"A quiz is about at most {MOST_NODES} nodes, not {len(nodes)}.")
    rng, piece = random.Random(seed), _piece(model, nodes, random.Random(seed))
    case = Case(Inquiry(Engine(piece), stop), {}, notation=notation)
    wanted = set(asked_for)
    if not all(_can_be_read(piece.network, node) for node in piece.network.nodes):
        wanted.discard(Kind.DIRECTION)
    hands = {k: deal(_DRAFTERS[k](case, rng), rng) for k in Kind if k in wanted}
    questions: list[Question] = []
    for kind in itertools.cycle(_TURNS):
        if len(questions) == count or not hands:
            break
        if kind in hands and (question := next(hands[kind], None)):
            questions.append(question)
        else:
            hands.pop(kind, None)
    if not questions:
        needs = " ".join(_NEEDS[kind] for kind in Kind if kind in asked_for)
        raise ModelError(f"This network gives no such question. {needs}")
    rng.shuffle(questions)
    return Quiz(piece, len(piece.network) < len(model.network), seed, notation, questions)


def _can_be_read(network: Network, node: NodeId) -> bool:
    """A question about a bar is fair only if the tables can be shown."""
    rows, states = network[node].distribution.rows.shape
    return not network[node].continuous and bool(
        rows <= table.MOST_ROWS and states <= table.MOST_STATES
    )


def _piece(model: Model, nodes: Collection[NodeId], rng: random.Random) -> Model:
    """The whole network if a slide can hold it, or else one of its parts, or a piece of that."""
    network, near = model.network, len(model.network) <= MOST_NODES
    if not nodes and not near:
        parts = network.dag.parts()
        # Cubed, so that a lone node or a small part is seldom what is asked about.
        [part] = rng.choices(parts, [len(each) ** 3 for each in parts])
        nodes = part if (near := len(part) <= MOST_NODES) else _grown(network, part, rng)
    # Questions are about the piece as it is shown, so it need not match the whole network.
    piece = extract(model, nodes or network.nodes, (), force=True)
    # Nodes that are picked from a large drawing can lie far apart, so they are laid out afresh.
    diagram = piece.diagram if near else Diagram()
    return replace(
        piece,
        diagram=diagram,
        title=model.title,
        author=model.author,
        source_path=model.source_path,
    )


def _grown(network: Network, part: list[NodeId], rng: random.Random) -> list[NodeId]:
    """Joined nodes round a collider that has a child, if there is one, for all the traps."""
    dag = network.dag
    start = max(
        part,
        key=lambda n: min(len(dag.parents[n]), 2) + bool(dag.children[n]) + rng.random(),
    )
    found = [start, *rng.sample(dag.parents[start], min(2, len(dag.parents[start])))]
    found += rng.sample(dag.children[start], min(1, len(dag.children[start])))
    while len(found) < _PIECE:
        near = [o for n in found for o in (*dag.parents[n], *dag.children[n]) if o not in found]
        if not near:
            break
        found.append(rng.choice(near))
    return found
