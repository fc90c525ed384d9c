"""How far an edit that claims to keep a distribution may move it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bneditor.editing.binning import compute_bin_probabilities
from bneditor.inference.result import Result
from bneditor.model.dag import NodeId
from bneditor.notation import Notation, format_pair, format_value

PROBABILITY_TOLERANCE = 0.005
RELATIVE_PROBABILITY_TOLERANCE = 0.1
MOMENT_TOLERANCE = 0.05  # of the standard deviation
_NEGLIGIBLE_PROBABILITY = 1e-12
_ROUNDING = 1e-12  # of the magnitude of the terms


class Discrepancy(NamedTuple):
    node: NodeId
    description: str


def measure_probability_error(expected: float, actual: float) -> float:
    """Return the error as a multiple of the tolerance."""
    allowed = min(PROBABILITY_TOLERANCE, RELATIVE_PROBABILITY_TOLERANCE * expected)
    return abs(actual - expected) / max(allowed, _NEGLIGIBLE_PROBABILITY)


def measure_moment_error(
    expected: tuple[float, float], actual: tuple[float, float], magnitude: float
) -> float:
    """Return the larger error of two (mean, sd) pairs, as a multiple of the tolerance.

    `magnitude` is the size of the terms, below whose rounding error nothing counts.
    """
    error = max(abs(actual[0] - expected[0]), abs(actual[1] - expected[1]))
    allowed = max(MOMENT_TOLERANCE * expected[1], _ROUNDING * magnitude, 1e-300)
    return error / allowed


def describe_moments(expected: tuple[float, float], actual: tuple[float, float]) -> str:
    """Return a phrase such as "2 ± 3 in place of 2.5 ± 1 (mean ± sd)"."""
    scale = min((sd for _, sd in (expected, actual) if sd), default=0)
    mean, sd, true_mean, true_sd = (format_value(value, scale) for value in (*actual, *expected))
    return f"{mean} ± {sd} in place of {true_mean} ± {true_sd} (mean ± sd)"


def find_worst_discrepancy(
    original: Result,
    result: Result,
    nodes: Iterable[NodeId],
    cuts: Mapping[NodeId, Sequence[float]],
    verb: str,
) -> Discrepancy | None:
    """Return the marginal of `nodes` that is furthest out of tolerance; None if none is.

    `cuts` holds those that were discretised. `verb`, such as "would be", joins a name to its value.
    """
    worst_error, worst = 1.0, None
    for node in map(result.network.__getitem__, nodes):
        if node.continuous:
            prior, density = original.density(node.id), result.density(node.id)
            expected, actual = (prior.mean, prior.sd), (density.mean, density.sd)
            if (error := measure_moment_error(expected, actual, abs(prior.mean))) > worst_error:
                worst_error = error
                moments = describe_moments(expected, actual)
                worst = Discrepancy(node.id, f"the prior of {node.name} {verb} {moments}")
            continue
        if node.id in cuts:
            masses = compute_bin_probabilities(original.density(node.id), cuts[node.id])
        else:
            masses = original.posterior(node.id).tolist()
        values = result.posterior(node.id).tolist()
        for state, mass, value in zip(node.states, masses, values, strict=True):
            if (error := measure_probability_error(mass, value)) > worst_error:
                new_text, old_text = format_pair(value, float(mass), Notation.PERCENT)
                worst_error = error
                description = f"P({node.name} = {state}) {verb} {new_text} in place of {old_text}"
                worst = Discrepancy(node.id, description)
    return worst
