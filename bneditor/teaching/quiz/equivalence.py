"""Which of these graphs is equivalent?"""

import graphlib
import itertools
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from bneditor.errors import listing
from bneditor.graph.equivalence import colliders, reversible_arrows
from bneditor.model.dag import Arrow, NodeId
from bneditor.teaching.case import Case
from bneditor.teaching.quiz.question import Draft, Kind, Picture, Question, bare_graph
from bneditor.teaching.report import Marks

type _Flips = tuple[Arrow, ...]
_OPTIONS = 3
_MOST_ARROWS = 16
_KEY = {"lit": "reversed"}


def drafts(case: Case, rng: random.Random) -> Iterator[Draft]:
    dag = case.network.dag
    reversible, arrows = reversible_arrows(dag), list(dag.arrows())
    # Reversible arrows go first: that two cannot always turn together is the trap.
    arrows = sorted(rng.sample(arrows, len(arrows)), key=lambda a: a not in reversible)
    same: list[_Flips] = []
    different: list[_Flips] = []
    for size in (1, 2):
        for flips in itertools.combinations(arrows[:_MOST_ARROWS], size):
            with suppress(graphlib.CycleError):
                changed = colliders(dag) ^ colliders(dag.flipped(flips))
                (different if changed else same).append(flips)
    count = min(_OPTIONS, len(different) + bool(same))
    if count < 2:
        return
    # Each graph that is equivalent is the answer once, in each place in turn, and then none is.
    places = itertools.cycle(rng.sample(range(count + 1), count + 1))
    rng.shuffle(same)
    offered = set()
    for _ in range(len(same) + 1 + len(same) // count):
        place = next(places) if same else count
        if place == count and len(different) < count:
            continue
        sizes = [len(same[-1])] if same else [1, 2]
        ranked = sorted(different, key=lambda f: rng.random() + 0.5 * (len(f) not in sizes))
        options = ranked[: count - (place < count)]
        if place < count:
            options.insert(place, same.pop())
        if frozenset(options) in offered:
            continue
        offered.add(frozenset(options))
        yield Draft(
            None, "only links and v-structures count", partial(_write, case, options, place)
        )


def _picture(flips: _Flips, tags: dict[NodeId, str] | None = None) -> Picture:
    turned = [(head, tail) for tail, head in flips]
    return Picture(bare_graph(), Marks(tags or {}, lit=turned, key=_KEY), flipped=flips)


def _write(case: Case, options: Sequence[_Flips], place: int, tests: str) -> Question:
    network, ours = case.network, colliders(case.network.dag)
    sentences = ["Graphs with the same links are equivalent if they have the same v-structures."]
    graphs = []
    for number, flips in enumerate(options, 1):
        changed = sorted(ours ^ colliders(network.dag.flipped(flips)))
        graphs.append(_picture(flips))
        if changed:
            vee = "{} → {} ← {}".format(*network.names(changed[0]))
            verb = "loses" if changed[0] in ours else "gains"
            sentences.append(f"Change {number} {verb} the v-structure {vee}.")
        else:
            sentences.append(f"Change {number} neither gains nor loses one.")
    choices = [
        f"Reverse {listing([' → '.join(network.names(arrow)) for arrow in flips])}"
        for flips in options
    ]
    tags = {child: "v-structure" for _, child, _ in ours}
    unchanged = Picture(bare_graph(), Marks(tags))
    return Question(
        Kind.EQUIVALENCE,
        "Which change gives an equivalent graph, one that implies the same independencies?",
        (*choices, "None of these"),
        frozenset([place]),
        "\n".join(sentences),
        tests,
        Picture(bare_graph()),
        _picture(options[place], tags) if place < len(options) else unchanged,
        tuple(graphs),
    )
