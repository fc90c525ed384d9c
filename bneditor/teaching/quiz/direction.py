"""Will this bar rise, fall or stay?"""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bneditor.graph.given import Given
from bneditor.graph.paths import Listing, Path, PathFinder
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer
from bneditor.model.evidence import Evidence, Intervention, Observation, describe
from bneditor.model.lesson import Step
from bneditor.notation import format_pair
from bneditor.teaching.case import Case
from bneditor.teaching.quiz.question import Draft, Kind, Picture, Question
from bneditor.teaching.quiz.separation import why
from bneditor.teaching.report import Marks
from bneditor.teaching.topics.explaining_away import NOTICEABLE, describe_rival, explaining_away
from bneditor.teaching.topics.paths import any_open, path_text

_TRIES = 90
_PLAIN_MOVE = 0.005  # a smaller one could fairly be called staying
_RISE, _FALL, _STAY = range(3)
_BARS = frozenset([Layer.BARS, Layer.TICKS])


def drafts(case: Case, rng: random.Random) -> Iterator[Draft]:
    if any(node.distribution.has_unset for node in case.network):
        return
    seen = set()
    for _ in range(_TRIES):
        case.inquiry.checkpoint()
        earlier, new = _findings(case, rng)
        key = (frozenset(earlier.items()), *new.items())
        if new and key not in seen:
            seen.add(key)
            change = replace(case, evidence={**earlier, **new}, previous=earlier)
            free = [node for node in case.network.nodes if node not in change.evidence]
            for node in rng.sample(free, min(len(free), 3)):
                yield from _draft(change, node)


def _findings(case: Case, rng: random.Random) -> tuple[Evidence, Evidence]:
    """What is known already, and the one finding that comes next."""
    network = case.network
    nodes = [node.id for node in network if not node.latent]
    chosen = rng.sample(nodes, min(len(nodes), rng.choice([1, 2, 2, 2, 3])))
    found: dict[NodeId, Observation] = {}
    for node in chosen:
        posterior = case.inquiry.given(found).posterior(node).tolist()
        if states := [state for state, chance in enumerate(posterior) if 0 < chance < 1]:
            # The first state is usually the event, and the others its absence.
            found[node] = Observation(states[0] if rng.random() < 0.5 else rng.choice(states))
    if not found:
        return {}, {}
    node, finding = found.popitem()
    doing = not found and network[node].parents and rng.random() < 0.5
    return found, {node: Intervention(finding.state) if doing else finding}


def _draft(case: Case, node: NodeId) -> Iterator[Draft]:
    earlier, [source] = case.old_evidence, case.changed
    posterior = case.inquiry.given(earlier).posterior(node).tolist()
    states = [state for state, chance in enumerate(posterior) if 0.001 <= chance <= 0.999]
    if not states:
        return
    state = states[0] if len(posterior) <= 3 else max(states, key=posterior.__getitem__)
    before, after = posterior[state], case.chance(node, state, case.evidence)
    stays = abs(after - before) <= NOTICEABLE * before
    if not stays and abs(after - before) < _PLAIN_MOVE:
        return
    case = replace(case, first=[node], state=state)
    found = PathFinder(Given.of(case.network.dag, case.evidence), [source], [node]).listing(8)
    answer = _STAY if stays else _RISE if after > before else _FALL
    yield Draft(answer, _trap(case, found, answer), partial(_write, case, found, answer))


def _trap(case: Case, found: Listing, answer: int) -> str:
    [source], dag = case.changed, case.network.dag
    if isinstance(case.evidence[source], Intervention):
        would_tell = PathFinder(Given(dag), [source], [case.node]).open_path()
        return "doing is not seeing" if would_tell else "d-separated nodes do not move"
    if not any_open(found.paths):
        return "d-separated nodes do not move"
    if answer == _STAY:
        return "d-connected does not mean dependent"
    if found.paths[1:] and found.paths[1].is_open:
        return "open paths can pull different ways"
    if any(junction.opener is not None for junction in found.paths[0].junctions):
        return "an open collider can move a bar either way"
    forward = case.node in dag.descent([source])
    return "evidence can flow along arrows" if forward else "evidence can flow against arrows"


def _net_effect(case: Case, paths: list[Path]) -> tuple[str, Marks]:
    """One open path would be no reason: another can outweigh it, as in Simpson's paradox."""
    texts = [path_text(case.network, path) for path in paths[:3]] + ["others"] * bool(paths[3:])
    words = f"Several paths are open: {'; '.join(texts)}. The tables decide their net effect."
    return words, Marks(lit=frozenset(arrow for path in paths for arrow in path.arrows))


def _write(case: Case, found: Listing, answer: int, tests: str) -> Question:
    earlier, [source] = case.old_evidence, case.changed
    finding, owner = case.evidence[source], case.network[source]
    before, after = (case.chance(case.node, case.state, e) for e in (earlier, case.evidence))
    path_words, marks = why(case, case.evidence, found)
    open_paths = [path for path in found.paths if path.is_open]
    if several := len(open_paths) > 1:
        path_words, marks = _net_effect(case, open_paths)
    sentences = [f"It stays at {case.number(before)}."]
    if answer != _STAY:
        sentences = ["It goes from {} to {}.".format(*format_pair(before, after, case.notation))]
    if doing := isinstance(finding, Intervention):
        sentences.append(f"Setting {owner.name} cuts the arrows into it.")
    if found.paths or not doing:
        sentences.append(path_words)
    else:
        sentences.append(f"No path to {case.name(case.node)} is left.")
    if open_paths and answer == _STAY:
        sentences.append("That allows a change, but these tables make none.")
    if (away := explaining_away(case, case.node)) and away.state == case.state:
        share = "Part of this" if several else "This"
        sentences.append(
            f"{share} is explaining away: the rival cause {describe_rival(case, away)} accounts "
            f"for {case.findings(away.effect)}."
        )
    ends = {case.node: "this bar", source: "to be set" if doing else "to be observed"}
    known = f"We know {case.findings(earlier)}. " * bool(earlier)
    deed = "intervene with" if doing else "also observe" if earlier else "observe"
    return Question(
        Kind.DIRECTION,
        f"{known}If we {deed} {describe(owner, finding)}, will the chance of {case.event} "
        "rise, fall or stay?",
        ("Rise", "Fall", "Stay"),
        frozenset([answer]),
        "\n".join(sentences),
        tests,
        Picture(Step(evidence=earlier, layers=_BARS), Marks(ends)),
        Picture(
            Step(evidence=case.evidence, layers=_BARS),
            replace(
                marks,
                tags={
                    **marks.tags,
                    case.node: "this bar",
                    source: "just set" if doing else "just observed",
                },
            ),
            earlier,
        ),
    )
