"""What a question is made of, and how a balanced run of them is dealt."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bneditor.model.dag import Arrow
from bneditor.model.diagram import Look
from bneditor.model.evidence import Evidence
from bneditor.model.lesson import Step
from bneditor.options import Option
from bneditor.teaching.report import Marks


class Kind(Option):
    SEPARATION = "separation"
    BLANKET = "blanket"
    DIRECTION = "direction"
    EQUIVALENCE = "equivalence"


class Picture(NamedTuple):
    """What the canvas shows with a question, or with its answer."""

    step: Step
    marks: Marks | None = None
    previous: Evidence | None = None
    flipped: tuple[Arrow, ...] = ()  # drawn the other way round


@dataclass(frozen=True, slots=True)
class Question:
    kind: Kind
    text: str
    choices: tuple[str, ...]
    correct: frozenset[int]  # of the choices; only a blanket has several, or none
    explanation: str
    tests: str  # the misconception that it is aimed at
    asked: Picture
    solved: Picture
    graphs: tuple[Picture, ...] = ()  # where the choices are graphs

    @property
    def answer(self) -> list[str]:
        return [self.choices[index] for index in sorted(self.correct)]


class Draft(NamedTuple):
    """A question that is written out only if it is dealt."""

    answer: object  # None where there is nothing to balance
    tests: str
    write: Callable[[str], Question]


def bare_graph(evidence: Evidence | None = None) -> Step:
    return Step(evidence=evidence or {}, layers=frozenset(), look=Look.CIRCLES)


def deal(drafts: Iterable[Draft], rng: random.Random) -> Iterator[Question]:
    """Each answer once a round, and each of its misconceptions in turn.

    Once an answer has run out, the next round is the last: the rest could be guessed.
    """
    piles: dict[object, dict[str, list[Draft]]] = {}
    for draft in drafts:
        piles.setdefault(draft.answer, {}).setdefault(draft.tests, []).append(draft)
    hands = []
    for by_test in piles.values():
        turns = itertools.zip_longest(*rng.sample(list(by_test.values()), len(by_test)))
        hands.append([draft for turn in turns for draft in turn if draft])
    one_sided = len(piles) == 1 and None not in piles
    for number in range(1 if one_sided else min(map(len, hands), default=-1) + 1):
        drawn = [hand[number] for hand in hands if number < len(hand)]
        yield from (draft.write(draft.tests) for draft in rng.sample(drawn, len(drawn)))
