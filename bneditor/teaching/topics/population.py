"""Bayes' rule as counting: an expected population, filtered by the evidence."""

import math
from decimal import Decimal
from typing import NamedTuple

from bneditor.errors import ModelError
from bneditor.model.evidence import Evidence, Likelihood, describe, interventions, without
from bneditor.teaching.case import Case
from bneditor.teaching.report import Dots, Grid, Heading, Report

_COUNTABLE = 1000  # at least this many cases fit the evidence
_MOST_STAGES = 6
_MOST_STATES = 24
_WORDS = {3: "a thousand", 6: "a million", 9: "a billion", 12: "a trillion"}


class Population(NamedTuple):
    size: int
    fitting: int
    by_state: list[int]  # of those that fit; rounded so that they add up


def _log_share(case: Case, evidence: Evidence) -> float:
    """A likelihood lets cases through in proportion to their weight, the best of them all."""
    tops = [max(found.weights) for found in evidence.values() if isinstance(found, Likelihood)]
    return case.inquiry.given(evidence).log_evidence - sum(map(math.log, tops))


def _expected(case: Case, evidence: Evidence, exponent: int) -> Decimal:
    return Decimal(_log_share(case, evidence)).exp().scaleb(exponent)


def _exponent(case: Case) -> int:
    """The least power of ten that is a large enough population."""
    seen = without(case.others, interventions(case.others))
    for node in case.network.continuous([case.node, *seen]):
        raise ModelError(
            f'"{case.name(node)}" is continuous, and no case has exactly any one value, so there '
            "is nothing to count. Discretise it to count the cases in each bin."
        )
    case.inquiry.given(case.others).check_possible()
    return math.ceil(math.log10(_COUNTABLE) - _log_share(case, case.others) / math.log(10) - 1e-9)


def population(case: Case) -> Population:
    exponent = _exponent(case)
    fitting = round(_expected(case, case.others, exponent))
    exact = (case.inquiry.given(case.others).posterior(case.node) * fitting).tolist()
    counts = [math.floor(value) for value in exact]
    largest_remainders = sorted(range(len(exact)), key=lambda state: counts[state] - exact[state])
    for state in largest_remainders[: fitting - sum(counts)]:
        counts[state] += 1
    return Population(10**exponent, fitting, counts)


def _count(number: Decimal) -> str:
    if 0 < number < 0.5:
        return "under 1"
    return f"{round(number):,}" if number < 10**11 else f"{number:.2e}"


def write(case: Case, report: Report) -> None:
    evidence, exponent = case.others, _exponent(case)
    _, fitting, counts = population(case)
    done = interventions(evidence)
    seen = without(evidence, done)
    posterior = case.inquiry.given(evidence).posterior(case.node)
    everyone = _WORDS.get(exponent) or (f"{10**exponent:,}" if exponent < 12 else f"1e{exponent}")
    who = f"Of {everyone} cases" + f" under {case.findings(done)}" * bool(done)
    chosen = (
        "fewer than one"
        if posterior[case.state] and not counts[case.state]
        else f"{counts[case.state]:,}"
    )
    if seen:
        report.verdict(
            f"{who}, {fitting:,} are expected to fit {case.findings(seen)}. "
            f"Of those, {chosen} would have {case.event}: "
            f"{case.number(case.chance(case.node, case.state, evidence))}."
        )
    else:
        report.verdict(f"{who}, {chosen} would have {case.event}.")
    case.note_set_aside(report)

    report.add(Heading(f"The {fitting:,} that fit" if seen else "Everyone"))
    states = [state for state, count in enumerate(counts) if count or len(counts) <= _MOST_STATES]
    report.add(
        *(
            Dots(
                case.equals(case.node, state),
                counts[state],
                fitting,
                state == case.state,
                state == states[0],
            )
            for state in states
        )
    )
    if not seen:
        return

    report.add(Heading("Finding by finding"))
    order = list(seen)
    skipped = max(0, len(order) - _MOST_STAGES)
    rows = []
    for count in [0, *range(skipped + 1, len(order) + 1)]:
        stage = without(evidence, order[count:])
        total, share = _expected(case, stage, exponent), case.chance(case.node, case.state, stage)
        part = total * Decimal(share)
        if count == len(order) and counts[case.state]:
            part = Decimal(counts[case.state])  # as the dots have it
        label = "everyone"
        if count:
            latest = describe(case.network[order[count - 1]], evidence[order[count - 1]])
            label = "… " * bool(skipped and count == skipped + 1) + f"+ {latest}"
        rows.append([label, _count(total), _count(part), case.number(share)])
    report.add(Grid(["", "cases", case.network[case.node].states[case.state], "share"], rows))
