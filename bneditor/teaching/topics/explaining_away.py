"""Whether a new finding explained something away.

An open collider is not enough. Findings at or below it must have raised a state of its cause; the
new finding must make those findings likelier; and it must lower that state, by more than it would
have without them, and by making them count for less in its favour. The rival cause
is an ancestor of the collider, so a symptom is only ever named as evidence of it.
"""

import functools
import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bneditor.graph.given import Given
from bneditor.graph.paths import Path, PathFinder, Trail, unwind
from bneditor.graph.separation import connected
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, without
from bneditor.model.table import Mask
from bneditor.notation import format_pair
from bneditor.teaching.case import Case

NOTICEABLE = 1e-9  # relative


class Rival(NamedTuple):
    """The competing cause: the newly observed node, or a cause that its finding is evidence of."""

    node: NodeId
    state: int | None = None  # None for the newly observed node and for a continuous node
    gain: float = math.inf  # of the state's probability, to rank the candidates


class ExplainingAway(NamedTuple):
    node: NodeId
    state: int
    effect: Evidence  # the findings that the state had been explaining
    path: Path
    rival: Rival


def explaining_away(case: Case, node: NodeId) -> ExplainingAway | None:
    previous, ask = case.old_evidence, case.inquiry.given
    if len(case.changed) != 1 or node in case.evidence or case.changed[0] not in case.evidence:
        return None
    if case.network[node].continuous or not (
        ask(previous).possible and ask(case.evidence).possible
    ):
        return None
    old, new = ask(previous).posterior(node), ask(case.evidence).posterior(node)
    fell = new < old * (1 - NOTICEABLE)
    if not fell.any() or case.find_unset_tables([node], [previous, case.evidence]):
        return None
    given, earlier = case.working(case.evidence), without(case.evidence, case.changed)
    source, ancestries = case.changed[0], {each: given.dag.ancestry([each]) for each in earlier}
    explained = functools.cache(lambda effects: fell & _explained(case, node, earlier, effects))
    # The numbers come first: few sets of effects differ, but each path costs a search.
    for collider, chain, others in _colliders(case, given, source, node):
        effects = frozenset(each for each in earlier if collider in ancestries[each])
        if not (effects and (shown := explained(effects)).any()):
            continue
        effect = without(earlier, earlier.keys() - effects)
        descent = unwind(chain)[::-1]
        parents = [source] if source in others else sorted(others)
        paths = filter(None, (_path_through(given, source, descent, {p}) for p in parents))
        candidates = [
            (rival, path) for path in paths for rival in _find_rivals(case, path, collider, effect)
        ]
        if candidates:
            rival, path = max(candidates, key=lambda candidate: candidate[0].gain)
            state = int(np.where(shown, old - new, -1).argmax())
            return ExplainingAway(node, state, effect, path, rival)
    return None


def _find_rivals(case: Case, path: Path, collider: NodeId, effect: Evidence) -> Iterator[Rival]:
    """Yield the causes of `collider` on `path` that the new finding and `effect` both support."""
    end = start = path.nodes.index(collider)
    while start and path.arrows[start - 1] == (path.nodes[start - 1], path.nodes[start]):
        start -= 1
    if start == 0:
        yield Rival(path.nodes[0])
        return
    contexts = (case.evidence, without(case.evidence, case.changed), without(case.evidence, effect))
    for cause in path.nodes[start:end]:
        if case.network[cause].continuous:
            yield Rival(cause, gain=0)
            continue
        posterior, without_finding, without_effect = (
            case.inquiry.given(evidence).posterior(cause) for evidence in contexts
        )
        is_supported = posterior > np.maximum(without_finding, without_effect) * (1 + NOTICEABLE)
        for state in np.flatnonzero(is_supported).tolist():
            yield Rival(cause, state, float(posterior[state] - without_finding[state]))


def _colliders(
    case: Case, given: Given, source: NodeId, node: NodeId
) -> Iterator[tuple[NodeId, Trail, set[NodeId]]]:
    """Each that the node leads down to, the way there, and the parents that the source reaches."""
    dag, opened = given.dag, given.dag.ancestry(given.observed | given.soft)
    reached = connected(given.asking_about([source]), [source])
    chains: dict[NodeId, Trail] = {node: (node, None)}
    pending = deque([node])
    while pending:
        parent = pending.popleft()
        for child in opened.intersection(dag.children[parent]) - {source}:
            case.inquiry.checkpoint()
            chain = (child, chains[parent])
            if others := reached.intersection(dag.parents[child]) - {parent}:
                yield child, chain, others
            if child not in chains and child not in given.observed:
                chains[child] = chain
                pending.append(child)


def _path_through(
    given: Given, source: NodeId, chain: list[NodeId], parents: set[NodeId]
) -> Path | None:
    """An open path from the source to one of the collider's parents, and on up the chain."""
    others, lead = parents.difference(chain), [source]
    if source not in others:
        path = PathFinder(given, [source], others, chain).open_path() if others else None
        if path is None:
            return None
        lead = list(path.nodes)
    return PathFinder(given, [source], chain[-1:]).judge(lead + chain)


def _explained(case: Case, node: NodeId, earlier: Evidence, effects: frozenset[NodeId]) -> Mask:
    """For each state, whether the numbers show it. `earlier` lacks the new finding."""
    contexts = (earlier, case.evidence, without(earlier, effects), without(case.evidence, effects))
    before, after, bare_before, bare_after = results = [*map(case.inquiry.given, contexts)]
    if not all(result.possible for result in results):
        return np.zeros(len(case.network[node].states), dtype=bool)
    support = (after.log_evidence - bare_after.log_evidence) - (
        before.log_evidence - bare_before.log_evidence
    )
    old, new, bare_old, bare_new = (result.posterior(node) for result in results)
    # How much the effects favour each state with the new finding, against without it.
    defined = (old > 0) & (bare_new > 0)
    with np.errstate(all="ignore"):
        weight = np.where(defined, (new / bare_new) / (old / bare_old), 0)
    raised, fell = old > bare_old * (1 + NOTICEABLE), new < old * (1 - NOTICEABLE)
    counts_for_less = defined & (weight < min(1, weight.max()) * (1 - NOTICEABLE))
    return np.asarray(raised & fell & counts_for_less & (support > NOTICEABLE))


def describe_rival(case: Case, away: ExplainingAway) -> str:
    """Return the rival cause as a phrase: the new finding, a node's state, or a node."""
    node, state, _ = away.rival
    if node in case.changed:
        return case.findings({node: case.evidence[node]})
    return case.name(node) if state is None else case.equals(node, state)


def explained_away_text(case: Case, away: ExplainingAway) -> str:
    before, after = (
        case.chance(away.node, away.state, evidence)
        for evidence in (case.old_evidence, case.evidence)
    )
    text = (
        f"Explained away: {case.equals(away.node, away.state)} fell from "
        f"{' to '.join(format_pair(before, after, case.notation))}. It had been raised by "
        f"{case.findings(away.effect)}, which {describe_rival(case, away)} also accounts for."
    )
    if away.rival.node in case.changed:
        return text
    finding = case.findings({node: case.evidence[node] for node in case.changed})
    return f"{text} The new finding, {finding}, is evidence for that rival cause."
