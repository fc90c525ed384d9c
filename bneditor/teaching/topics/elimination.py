"""Variable elimination, step by step."""

import itertools

import numpy as np

from bneditor.errors import TooLargeError
from bneditor.inference.elimination import Elimination, Factor, Step, eliminate
from bneditor.model.evidence import Evidence
from bneditor.notation import format_precise, unrounded
from bneditor.teaching.case import Case
from bneditor.teaching.report import Formula, Grid, Heading, Marks, Report, Term, tagged
from bneditor.teaching.topics.factorisation import conditional

_MOST_ROWS = 32


def _name(case: Case, work: Elimination, index: int) -> str:
    factor, evidence = work.factors[index], case.others

    def mention(node: int) -> str:
        state = evidence[node].state if node in evidence else None
        return case.name(node) if state is None else case.equals(node, state)

    if factor.owner is None:
        number = index - work.steps[0].made + 1
        return f"f{number}({', '.join(case.network.names(factor.scope))})"
    if factor.is_likelihood:
        return f"L({mention(factor.owner)})"
    return conditional(mention(factor.owner), [*map(mention, case.network[factor.owner].parents)])


def _product(case: Case, work: Elimination, indexes: list[int], left: str) -> Formula:
    terms = (Term([(_name(case, work, i), False)], work.factors[i].owner) for i in indexes)
    return Formula([Term([(left, False)]), *terms])


def _table(case: Case, factor: Factor, title: str, report: Report) -> None:
    rows = [
        [
            *(case.network[n].states[s] for n, s in zip(factor.scope, cell, strict=True)),
            format_precise(float(factor.values[cell])),
        ]
        for cell in itertools.islice(np.ndindex(factor.values.shape), _MOST_ROWS)
    ]
    report.add(Grid([*case.network.names(factor.scope), title], rows, len(factor.scope)))
    if factor.values.size > _MOST_ROWS:
        report.aside(f"The first {_MOST_ROWS} of its {factor.values.size:,} rows are shown.")


def _start(case: Case, work: Elimination, evidence: Evidence, report: Report) -> None:
    report.verdict(
        f"To find {case.name(case.node)} {case.given_phrase(evidence)}, start from the tables and "
        "sum out the other nodes one at a time, each time the one that makes the smallest factor."
    )
    case.note_set_aside(report)
    report.add(_product(case, work, list(range(work.steps[0].made)), "Factors:"))
    if work.barren:
        report.aside(
            f"Left out, since summing them out gives 1: {case.names(work.barren)}. "
            "Neither the query nor a finding lies at or below them."
        )


def _step(case: Case, work: Elimination, step: Step, report: Report) -> None:
    made, name = work.factors[step.made], _name(case, work, step.made)
    if step.summed is None:
        total = float(made.values.sum())
        if total < 1e-290:
            raise TooLargeError("The evidence is too unlikely for its factors to be written out.")
        shares = unrounded((made.values / total).tolist())
        report.verdict(
            f"Multiply what is left, and divide by its sum, {format_precise(total)}: "
            f"P({case.event}) is {case.number(shares[case.state])} "
            f"{case.given_phrase(case.others)}."
        )
        report.add(_product(case, work, step.used, f"{name} ="))
    else:
        summed = case.name(step.summed)
        report.verdict(f"Multiply the factors that mention {summed}, and sum it out.")
        report.add(_product(case, work, step.used, f"{name} = Σ over {summed} of"))
    _table(case, made, name.partition("(")[0], report)
    if case.step is not None:
        for index in step.used:
            report.add(
                Formula([Term([(_name(case, work, index), False)], work.factors[index].owner)])
            )
            _table(case, work.factors[index], "value", report)


def write(case: Case, report: Report) -> None:
    evidence = case.others
    work = eliminate(case.network, case.node, evidence)
    case.inquiry.given(evidence).check_possible()
    report.steps = len(work.steps) + 1
    current = None if case.step is None else min(case.step, len(work.steps))
    if not current:
        _start(case, work, evidence, report)
    for number, step in enumerate(work.steps, 1):
        if current is None:
            report.add(Heading(f"Step {number}"))
        if current in (None, number):
            _step(case, work, step, report)
    summed = [step.summed for step in work.steps[: current or 0]]
    report.marks = Marks(
        tagged(work.barren, "left out")
        | tagged([node for node in summed if node is not None], "summed out")
        | tagged([node for node in summed[-1:] if node is not None], "now")
        | {case.node: "query"}
    )
