"""Choosing, parsing and naming the bins of a continuous variable."""

import itertools
import math
import re
from collections.abc import Sequence
from numbers import Real

from bneditor.errors import ModelError
from bneditor.inference.bin_integration import integrate_cells
from bneditor.inference.mixture import Mixture
from bneditor.model.gaussian import checked_number
from bneditor.notation import format_value, parse_number

MOST_BINS = 100


def even_cuts(prior: Mixture, bins: int) -> list[float]:
    """Round numbers that make the bins about equally likely; fewer where values are exact."""
    if not 2 <= bins <= MOST_BINS:
        raise ModelError(f"There can be from 2 to {MOST_BINS} bins, not {bins}.")
    if len(exact := sorted(prior.exact_values)) == len(prior.weights) <= bins:
        return [(a + b) / 2 for (a, _), (b, _) in itertools.pairwise(exact)] or [prior.mean]
    points = [prior.quantile(step / bins) for step in range(1, bins)]
    gaps = [b - a for a, b in itertools.pairwise(points) if b - a > 1e-6 * prior.sd]
    cuts = {float(format_value(point, min([prior.sd, *gaps]), 2)) for point in points}
    # An exact value belongs to the bin above its cut, which may leave the one below all but empty.
    for value, _ in exact:
        for cut in [cut for cut in cuts if abs(cut - value) <= 0.01 * prior.sd]:
            if (
                prior.below(cut) - prior.below(max([-math.inf, *(c for c in cuts if c < cut)]))
                < 0.01
            ):
                cuts ^= {cut, float(format_value(value + 0.02 * prior.sd, prior.sd))}
    return sorted(cuts)


def checked_cuts(given: Sequence[float]) -> list[float]:
    if not all(isinstance(cut, Real) for cut in given):
        raise ModelError("The cut points must be numbers.")
    cuts = [checked_number(float(cut), "A cut point") for cut in given]
    if not 0 < len(cuts) < MOST_BINS or any(a >= b for a, b in itertools.pairwise(cuts)):
        raise ModelError(f"Give from 1 to {MOST_BINS - 1} cut points, each above the one before.")
    return cuts


def parse_cuts(typed: str) -> list[float]:
    text = typed.strip(" ;")
    if re.search(r",\d", text) and ";" not in typed:
        raise ModelError("Separate cut points with semicolons, as in 0; 10. Write 0,5 as 0.5.")
    return checked_cuts([parse_number(word) for word in re.split(r"\s*;\s*|,?\s+", text) if word])


def cuts_text(cuts: Sequence[float]) -> str:
    return "; ".join(f"{cut:.15g}" for cut in cuts)


def compute_bin_probabilities(prior: Mixture, cuts: Sequence[float]) -> list[float]:
    cells = integrate_cells(prior.means[:, None], prior.sds[:, None, None], [cuts], False)
    return list(prior.weights @ cells.masses)


def bin_names(cuts: Sequence[float]) -> tuple[str, ...]:
    texts = [f"{cut:.15g}" for cut in cuts]
    between = map(" to ".join, itertools.pairwise(texts))
    return (f"under {texts[0]}", *between, f"{texts[-1]} or more")
