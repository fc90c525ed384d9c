"""Noisy-MAX (Henrion 1989, Díez 1993), which with two states is noisy-OR.

Each cause, and a leak for all that is not modelled, brings about a state by itself. The node takes
the strongest of those states.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from bneditor.model.chain import Chain
from bneditor.model.state_names import off_state
from bneditor.model.table import Array, Mask, StateOrder

type Effect = tuple[float, ...] | None  # None is not set, and has no effect


class Cause(NamedTuple):
    effects: tuple[Effect, ...]  # for each of the parent's states
    off: int | None  # the state in which it is absent, and has no row


def noisy_cells(shape: Sequence[int]) -> int:
    """Those of its links, which take far more than its rows."""
    return shape[-1] ** 2 * max(1, sum(shape[:-1]))


@dataclass(frozen=True)
class NoisyMax(Chain):
    causes: tuple[Cause, ...]
    leak: Effect
    ranking: tuple[int, ...]  # the node's states from the strongest down to "absent"

    @property
    def shape(self) -> tuple[int, ...]:
        return (*(len(cause.effects) for cause in self.causes), len(self.ranking))

    @functools.cached_property
    def places(self) -> list[tuple[int, int]]:
        """The parent and its state, for each row but the last, which is the leak."""
        return [
            (axis, state)
            for axis, cause in enumerate(self.causes)
            for state in range(len(cause.effects))
            if state != cause.off
        ]

    @property
    def _effects(self) -> list[Effect]:
        return [*(self.causes[axis].effects[state] for axis, state in self.places), self.leak]

    def _filled(self, effects: Sequence[Effect]) -> Array:
        nothing = [float(state == self.ranking[-1]) for state in range(len(self.ranking))]
        return np.array([nothing if effect is None else effect for effect in effects])

    @functools.cached_property
    def rows(self) -> Array:
        return self._filled(self._effects)

    @functools.cached_property
    def unset_rows(self) -> Mask:
        return np.array([effect is None for effect in self._effects])

    @functools.cached_property
    def has_unset(self) -> bool:
        return bool(self.unset_rows[:-1].any())  # most nodes are meant to have no leak

    @property
    def cells(self) -> int:
        return noisy_cells(self.shape)

    @property
    def parameters(self) -> int:
        return (len(self.places) + 1) * (len(self.ranking) - 1)

    def _links(self) -> list[Array]:
        strength = -np.argsort(self.ranking)
        weaker = strength[None, :] <= strength[:, None]
        links = []
        for effects in [cause.effects for cause in self.causes] or [(None,)]:
            chances = self._filled(effects)
            # The result so far gives way to a stronger effect, and otherwise stays.
            link = chances[None, :, :] * ~weaker[:, None, :]
            states = np.arange(len(strength))
            link[states, :, states] = weaker @ chances.T
            links.append(link)
        return [np.tensordot(self.rows[-1:], links[0], 1), *links[1:]]

    def with_rows(self, rows: Array, unset: Mask) -> Self:
        typed = [
            None if gone else tuple(row) for row, gone in zip(rows.tolist(), unset, strict=True)
        ]
        effects = [list(cause.effects) for cause in self.causes]
        for (axis, state), effect in zip(self.places, typed, strict=False):
            effects[axis][state] = effect
        causes = (Cause(tuple(new), old.off) for new, old in zip(effects, self.causes, strict=True))
        return replace(self, causes=tuple(causes), leak=typed[-1])

    def with_parent(self, states: Sequence[str]) -> Self:
        return replace(self, causes=(*self.causes, Cause((None,) * len(states), off_state(states))))

    def with_parent_order(self, axes: Sequence[int]) -> Self:
        return replace(self, causes=tuple(self.causes[axis] for axis in axes))

    def with_parent_states(self, axis: int, order: StateOrder, names: Sequence[str]) -> Self:
        effects, off = self.causes[axis]
        cause = Cause(
            tuple(None if old is None else effects[old] for old in order),
            order.index(off) if off is not None and off in order else None,
        )
        return replace(self, causes=(*self.causes[:axis], cause, *self.causes[axis + 1 :]))

    def with_own_states(self, order: StateOrder) -> Self:
        """A new state ranks just above "absent"."""

        def restated(effect: Effect) -> Effect:
            kept = [0.0 if old is None or effect is None else effect[old] for old in order]
            total = sum(kept)
            return (
                tuple(v if abs(total - 1) < 1e-13 else v / total for v in kept) if total else None
            )

        ranking = [order.index(old) for old in self.ranking if old in order]
        ranking[-1:-1] = [new for new, old in enumerate(order) if old is None]
        causes = (Cause(tuple(map(restated, each.effects)), each.off) for each in self.causes)
        return replace(self, causes=tuple(causes), leak=restated(self.leak), ranking=tuple(ranking))
