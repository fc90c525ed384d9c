"""Joining the continuous groups to the discrete engine (Lauritzen 1992 is the classic account)."""

from collections.abc import Mapping, Sequence

import numpy as np

from bneditor.inference.gaussians import Conditioned, Group
from bneditor.inference.mixture import Mixture, moments
from bneditor.model.dag import NodeId
from bneditor.model.table import Array

# In nats: more than the discrete tables of any real network could outweigh.
_OVERWHELMING = 1e4
_NEGLIGIBLE = 1e-250


class Scores:
    """Each group's log-likelihood over its discrete parents.

    A combination under which an observation is an exact value has probability where the others
    have only density, and so outweighs them without limit, unless it is impossible. A large
    penalty for each miss finds the combinations that survive; the rest are then ruled out exactly.
    """

    def __init__(self, conditioned: Sequence[Conditioned]) -> None:
        self._densities = [each.log_density for each in conditioned]
        self._misses = {
            index: each.exact_hits.max() - each.exact_hits
            for index, each in enumerate(conditioned)
            if len(each.exact_hits) > 1 and np.ptp(each.exact_hits)
        }
        self.penalty = 0.0
        if self._misses:
            finite = [logs[np.isfinite(logs)] for logs in self._densities]
            self.penalty = _OVERWHELMING + sum(float(np.ptp(each)) for each in finite if each.size)

    @property
    def logs(self) -> list[Array]:
        return [
            logs - self.penalty * self._misses[index] if index in self._misses else logs
            for index, logs in enumerate(self._densities)
        ]

    def keep_survivors(self, weights: Sequence[Array]) -> float:
        """Rule out the tiers that these weights leave nothing; give what the rest adds to ln p."""
        expected = 0.0
        for index, misses in self._misses.items():
            tiers = np.bincount(misses.astype(int), weights[index])
            survives = tiers[misses.astype(int)] > _NEGLIGIBLE
            self._densities[index] = np.where(survives, self._densities[index], -np.inf)
            self._misses[index] = (misses - misses[survives].min()) * survives
            expected += float(weights[index] @ self._misses[index])
        return -self.penalty * round(expected)


def mixtures(
    groups: Sequence[Group], conditioned: Sequence[Conditioned], weights: Sequence[Array]
) -> Mapping[NodeId, Mixture]:
    found: dict[NodeId, Mixture] = {}
    for group, (means, sds, *_), chances in zip(groups, conditioned, weights, strict=True):
        [possible] = chances.nonzero()
        if len(possible) == 1:
            each = map(
                Mixture, means[possible[0]].tolist(), sds[possible[0]].tolist(), strict=False
            )
        else:
            chances, means, sds = chances[possible], means[possible], sds[possible]
            parts = ((chances, *columns) for columns in zip(means.T, sds.T, strict=True))
            mean, sd = moments(chances, means, sds)
            each = map(Mixture, mean.tolist(), sd.tolist(), parts, strict=False)
        found.update(zip(group.nodes, each, strict=True))
    return found
