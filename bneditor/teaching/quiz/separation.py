"""Is X d-separated from Y, given these?"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from bneditor.graph.given import Given
from bneditor.graph.paths import Kind as Junction
from bneditor.graph.paths import Listing, PathFinder
from bneditor.model.dag import Dag, NodeId
from bneditor.model.evidence import Evidence
from bneditor.teaching.case import Case
from bneditor.teaching.quiz.question import Draft, Kind, Picture, Question, bare_graph
from bneditor.teaching.report import Marks
from bneditor.teaching.topics.paths import BLOCKING_TAGS, any_open, path_marks, path_text, reason

_MOST_TRIED = 300
_MOST_PATHS = 12
_PATHS_TOLD = 2


def drafts(case: Case, rng: random.Random) -> Iterator[Draft]:
    dag = case.network.dag
    pairs = [
        pair for pair in itertools.combinations(dag.parents, 2) if not dag.are_neighbours(*pair)
    ]
    measurable = [node.id for node in case.network if not node.latent]
    candidates = [
        (pair, given)
        for pair in pairs
        for size in range(3)
        for given in itertools.combinations([n for n in measurable if n not in pair], size)
    ]
    for (x, y), given in rng.sample(candidates, min(len(candidates), _MOST_TRIED)):
        case.inquiry.checkpoint()
        found = PathFinder(Given(dag, frozenset(given)), [x], [y]).listing(_MOST_PATHS)
        write = partial(_write, case, x, y, given, found)
        yield Draft(any_open(found.paths), _trap(dag, found, given), write)


def _trap(dag: Dag, found: Listing, given: Sequence[NodeId]) -> str:
    if not found.paths:
        return "no path at all"
    junctions = [junction for path in found.paths for junction in path.junctions]
    if not (path := found.paths[0]).is_open:
        if any(junction.opener is not None for junction in junctions):
            return "an open collider does not unblock the rest of its path"
        by_collider = any(j.blocks and j.kind is Junction.COLLIDER for j in junctions)
        return (
            "an unobserved collider blocks" if by_collider else "an observed chain or fork blocks"
        )
    if any(junction.opener not in (None, junction.node) for junction in path.junctions):
        return "a collider's descendant opens it"
    if any(junction.opener is not None for junction in path.junctions):
        return "an observed collider opens"
    if not found.paths[-1].is_open:
        return "one blocked path is not enough"
    if any(dag.has_arrow((j.node, node)) for j in path.junctions for node in given):
        return "an observed child of a chain or fork does not block"
    return "dependence can pass along an open path"


def why(case: Case, evidence: Evidence, found: Listing) -> tuple[str, Marks]:
    """The paths that settle the question, in words and on the canvas."""
    network, (paths, complete) = case.network, found
    if not paths:
        return "No path joins them.", Marks()
    told = paths[:1] if paths[0].is_open else paths[:_PATHS_TOLD]
    sentences = [
        f"{path_text(network, path)} is {'open' if path.is_open else 'blocked'}. "
        + reason(network, evidence, path)
        for path in told
    ]
    if paths[0].is_open:
        for blocked in [path for path in paths if not path.is_open][:1]:
            text = path_text(network, blocked)
            sentences.append(f"{text} is blocked, but one open path is enough.")
        return "\n".join(sentences), path_marks(paths[0])
    sentences += ["Every other path is blocked too."] * (len(paths) > len(told) or not complete)
    tags = {
        junction.node: BLOCKING_TAGS[junction.kind]
        for path in reversed(paths)
        for junction in path.junctions
        if junction.blocks
    }
    arrows = frozenset(arrow for path in paths for arrow in path.arrows)
    return "\n".join(sentences), Marks(tags, blocked=arrows)


def _write(
    case: Case, x: NodeId, y: NodeId, given: Sequence[NodeId], found: Listing, tests: str
) -> Question:
    evidence = case.inquiry.likeliest_in_turn(given, {})
    explanation, marks = why(case, evidence, found)
    ends = {x: "from", y: "to"}
    condition = f"given {case.names(given)}" if given else "with nothing observed"
    return Question(
        Kind.SEPARATION,
        f"Is {case.name(x)} d-separated from {case.name(y)}, {condition}?",
        ("Yes, d-separated", "No, d-connected"),
        frozenset([int(any_open(found.paths))]),
        explanation,
        tests,
        Picture(bare_graph(evidence), Marks(ends)),
        Picture(bare_graph(evidence), replace(marks, tags={**marks.tags, **ends})),
    )
