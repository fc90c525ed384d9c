"""Searching for the graph with the best score, an arrow at a time."""

import math
import random
from collections import deque
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from bneditor import progress
from bneditor.data.scores import Parents, Scorer
from bneditor.model.dag import Arrow
from bneditor.model.table import Mask

_GAIN = 1e-10  # of the score: less is rounding
_TABU = 10  # pairs that are left alone, and steps taken without a better graph
_SETTLING = 8  # steps after a kick in which it cannot be undone
_PLATEAU_TURNS = 3
_ANY_PAIR = 0.2
_KICKED_NEIGHBOURS = (0, 0, 2, 5)


class Climber:
    """A graph, and what each change of one arrow would gain."""

    def __init__(self, scorer: Scorer, required: Collection[Arrow], allowed: Mask) -> None:
        count = len(allowed)
        self._scorer, self._allowed = scorer, allowed
        self._required = frozenset(required)
        self.parents = [frozenset[int]()] * count
        self._scores = np.zeros(count)
        self._arrows = np.zeros((count, count), bool)
        self._adding = np.zeros((count, count))  # by tail and head, as are the others
        self._removing = np.zeros((count, count))
        self._stale = set(range(count))
        self._reach: Mask | None = None
        for tail, head in required:
            self._set(head, self.parents[head] | {tail})
        self._required_parents = list(self.parents)
        self._rounding = _GAIN * max(1, abs(scorer.total([frozenset()] * count)))

    @property
    def score(self) -> float:
        self._refresh()
        return float(self._scores.sum())

    def _set(self, node: int, parents: Parents) -> None:
        old, self.parents[node] = self.parents[node], parents
        if old == parents:
            return
        self._arrows[:, node] = False
        self._arrows[list(parents), node] = True
        self._stale.add(node)
        if self._reach is not None and parents > old:
            for parent in parents - old:
                self._reach[self._reach[:, parent].nonzero()] |= self._reach[node]
        else:
            self._reach = None

    def go_to(self, parents: Sequence[Parents]) -> None:
        self._reach = None
        for node, each in enumerate(parents):
            self._set(node, each)

    def _refresh(self) -> None:
        scorer = self._scorer
        for node in self._stale:
            progress.advance(0.0)
            parents = self.parents[node]
            # Finite, so that leaving a family that cannot be scored has a gain and not NaN.
            self._scores[node] = now = max(scorer.family(node, parents), -1e30)
            gains = scorer.additions(node, parents) - now
            self._adding[:, node] = np.where(self._allowed[:, node], gains, -math.inf)
            self._removing[:, node] = -math.inf
            for parent in parents:
                if (parent, node) not in self._required:
                    self._removing[parent, node] = scorer.family(node, parents - {parent}) - now
        self._stale.clear()

    @property
    def reach(self) -> Mask:
        """Whether a directed path, perhaps of no arrows, leads from one node to another."""
        if self._reach is None:
            above = np.eye(len(self.parents), dtype=bool)
            waiting = [len(each) for each in self.parents]
            ready = [node for node, count in enumerate(waiting) if not count]
            children: list[list[int]] = [[] for _ in waiting]
            for tail, head in self.arrows():
                children[tail].append(head)
            for node in ready:
                for child in children[node]:
                    above[child] |= above[node]
                    waiting[child] -= 1
                    if not waiting[child]:
                        ready.append(child)
            self._reach = above.T.copy()
        return self._reach

    def _can_turn(self, tail: int, head: int) -> bool:
        return not any(self.reach[tail, other] for other in self.parents[head] - {tail})

    def _turn(self, tail: int, head: int) -> None:
        self._set(head, self.parents[head] - {tail})
        self._set(tail, self.parents[tail] | {head})

    def step(self, least: float, tabu: Iterable[Arrow] = ()) -> Arrow | None:
        """Make the best change that gains more than `least` and joins no pair that is `tabu`."""
        self._refresh()
        # Turning is listed under the arrow that it would make.
        gains = np.stack(
            [
                np.where(self.reach.T, -math.inf, self._adding),
                self._removing,
                self._adding + self._removing.T,
            ]
        )
        for a, b in tabu:
            gains[:, a, b] = gains[:, b, a] = -math.inf
        while (best := gains.max()) > least:
            # Equivalent graphs tie, and rounding must not choose between them.
            place = int((gains >= best - self._rounding).argmax())
            kind, tail, head = map(int, np.unravel_index(place, gains.shape))
            if kind < 2:
                self._set(head, self.parents[head] ^ {tail})
            elif self._can_turn(head, tail):
                self._turn(head, tail)
            else:
                gains[kind, tail, head] = -math.inf
                continue
            return tail, head
        return None

    def climb(self) -> None:
        """Go up until no change gains, on this graph or on the equivalent ones that are tried."""
        self._ascend()
        tried: set[Arrow] = set()
        while untried := [arrow for arrow in self._covered() if arrow not in tried]:
            tried.add(untried[-1])
            self._turn(*untried[-1])
            self._ascend()

    def _is_covered(self, tail: int, head: int) -> bool:
        """Whether the arrow is there, and may turn without changing what the graph says."""
        return (
            self.parents[head] == self.parents[tail] | {tail}
            and bool(self._allowed[head, tail])
            and (tail, head) not in self._required
        )

    def _covered(self) -> list[Arrow]:
        return [arrow for arrow in self.arrows() if self._is_covered(*arrow)]

    def arrows(self) -> list[Arrow]:
        return [(tail, head) for head, each in enumerate(self.parents) for tail in sorted(each)]

    def _ascend(self) -> None:
        while arrow := self.step(self._rounding):
            # The score cannot orient such an arrow, so it points where the next would gain more.
            if self._is_covered(*arrow) and self._promise(*arrow[::-1]) > (
                self._promise(*arrow) + self._rounding
            ):
                self._turn(*arrow)

    def _promise(self, tail: int, head: int) -> float:
        parents = self.parents[head] | {tail}
        scores = self._scorer.additions(head, parents)
        open_ = self._allowed[:, head] & ~self.reach[tail] & ~self.reach[head]
        return float(scores[open_].max(initial=-math.inf)) - self._scorer.family(head, parents)

    def explore(self, rounds: int, rng: random.Random) -> None:
        """Climb, then leave each local best: by tabu steps, and by rebuilding round one pair."""
        self.climb()
        self._wander()
        best, record = list(self.parents), self.score
        for done in range(rounds):
            progress.advance(done / rounds)
            loose = [arrow for arrow in self.arrows() if arrow not in self._required]
            # Any pair now and then, since two parents may tell together what neither does alone.
            nodes = range(len(self.parents))
            anywhere = not loose or rng.random() < _ANY_PAIR
            self._kick(
                *((rng.choice(nodes), rng.choice(nodes)) if anywhere else rng.choice(loose)), rng
            )
            self._ascend()
            for _ in range(_PLATEAU_TURNS):
                if covered := self._covered():
                    self._turn(*rng.choice(covered))
                    self._ascend()
            if self.score > record - self._rounding:
                best, record = list(self.parents), max(record, self.score)
            else:
                self.go_to(best)
        self._wander()

    def _wander(self) -> None:
        """Take the best change even if it loses, but none that undoes a recent one."""
        best, record, idle = list(self.parents), self.score, 0
        recent: deque[Arrow] = deque(maxlen=_TABU)
        while idle < _TABU and (arrow := self.step(-math.inf, recent)):
            recent.append(arrow)
            idle += 1
            if self.score > record + self._rounding:
                best, record, idle = list(self.parents), self.score, 0
        self.go_to(best)

    def _kick(self, tail: int, head: int, rng: random.Random) -> None:
        """Join the head to the tail, and let both and some nodes near them choose afresh."""
        near = np.flatnonzero(
            self._arrows[[tail, head]].any(0) | self._arrows[:, [tail, head]].any(1)
        )
        others = rng.sample(near.tolist(), min(len(near), rng.choice(_KICKED_NEIGHBOURS)))
        for node in (tail, head, *others):
            self._set(node, self._required_parents[node])
        for parent in (head, *others[:1]):
            if self._allowed[parent, tail] and not self.reach[tail, parent]:
                self._set(tail, self.parents[tail] | {parent})
        for _ in range(_SETTLING):
            if not self.step(self._rounding, [(tail, head)]):
                break
