"""Independence as it shows in counts: two columns, and the same two within groups of others."""

from collections.abc import Sequence
from dataclasses import replace

from bneditor.data.independence import LEVEL
from bneditor.data.matching import fitted, is_sketch
from bneditor.data.summaries import Question as Question
from bneditor.data.summaries import summarise_counts
from bneditor.errors import ModelError, counted, listing
from bneditor.model.aggregates import CountsSummary, CountTable, IndependenceResult
from bneditor.model.dataset import Dataset
from bneditor.notation import format_p_value, format_share
from bneditor.teaching.case import Case
from bneditor.teaching.report import Grid, Heading, Report, Span, Text, Tone


def write(case: Case, report: Report) -> None:
    report.add(*describe_summary(get_summary(case)).blocks)


def get_summary(case: Case, use_evidence: bool = True) -> CountsSummary:
    """Count the rows of `case`, or else find the saved counts. Raises `ModelError` without either.

    The nodes that are asked about along with the focus are those to split by. With `use_evidence`,
    only the groups that agree with the findings on them are tabulated.
    """
    nodes = [case.network[node] for node in (case.node, case.second[0], *case.first[1:])]
    names = tuple(node.name for node in nodes)
    observed: list[str | None] = []
    for node in nodes[2:] if use_evidence else ():
        finding = case.evidence.get(node.id)
        state = finding.state if finding and node.states else None
        observed.append(None if state is None else node.states[state])
    if case.data is None:
        return _find_saved_summary(case, names, tuple(observed))
    columns = case.data.by_node(case.network)
    if lacking := [node.id for node in nodes if node.id not in columns]:
        raise ModelError(f"The data have no column for {case.names(lacking)}.")
    aligned = []
    for node in nodes:
        try:
            column = fitted(columns[node.id], node)
        except ModelError:
            # A node that is only a name takes any column, unless a finding needs its own states.
            if not is_sketch(node) or node.id in case.evidence:
                raise
            column = columns[node.id]
        aligned.append(replace(column, name=node.name))
    question = Question(names[0], names[1], names[2:], case.state)
    return summarise_counts(Dataset(tuple(aligned), case.data.counts), question, observed)


def _find_saved_summary(
    case: Case, names: tuple[str, ...], observed: tuple[str | None, ...]
) -> CountsSummary:
    """Return the closest match. Every table names its group and state, so any match is true."""
    states = case.network[case.node].states[case.state : case.state + 1]
    candidates = [
        summary
        for summary in case.aggregates
        if isinstance(summary, CountsSummary) and summary.names == names
    ]
    if not candidates:
        raise ModelError("This model holds no data for these counts. Open the data to see them.")
    return max(
        candidates,
        key=lambda summary: (
            summary.observed == observed,
            summary.state in states,
            not summary.observed,
        ),
    )


def describe(data: Dataset, question: Question) -> Report:
    return describe_summary(summarise_counts(data, question))


def describe_summary(summary: CountsSummary) -> Report:
    report, test = Report(), summary.test
    report.verdict(_word_verdict(summary))
    is_doubtful = test.dof and not test.reliable
    doubt = [Text(_word_small_counts(summary), Tone.PROBLEM)] if is_doubtful else []
    if test.statistic:  # an exact verdict does not rest on the test, so its doubt comes last
        report.add(*doubt)
    groups = [table for table in summary.tables if table.group]
    for table in groups:
        _write_table(report, summary, table)
    if summary.group_count > len(groups):
        report.aside(
            f"The first {len(groups)} of {summary.group_count:,} groups are shown; all are tested."
        )
    if summary.split:
        report.aside(f"Given {listing(summary.split, 4)}: {figures(test)}.")
    for table in summary.tables:
        if not table.group:
            _write_table(report, summary, table)
    if not summary.observed:
        opening = "Without the split: " if summary.split else ""
        report.aside(f"{opening}{figures(summary.unsplit_test)}.")
    if not test.statistic:
        report.add(*doubt)
    if summary.continuous:
        report.aside("With numbers, the test is for a linear dependence. Bins would show counts.")
    if summary.incomplete_cases:
        report.aside(f"Left out for a missing value: {counted(summary.incomplete_cases, 'case')}.")
    report.gloss(
        "p is the chance of so large a difference, if the two were independent. A small p speaks "
        "against independence; a large one does not prove it."
    )
    return report


def figures(outcome: IndependenceResult) -> str:
    if not outcome.dof:
        return "nothing to test"
    freedom = f"{counted(outcome.dof, 'degree')} of freedom"
    return f"G = {outcome.statistic:,.2f} on {freedom}, {format_p_value(outcome.p_value)}"


def _word_small_counts(summary: CountsSummary) -> str:
    outcome = summary.test
    if summary.continuous:
        return "Some groups have too few cases to trust the test."
    allowing = f" Allowing for that, {format_p_value(outcome.cautious)}."
    allowing *= outcome.cautious > 1.1 * outcome.p_value
    return (
        "The counts are too small to trust the test: an expected count is under 1, or over a "
        f"fifth of them are under 5.{allowing}"
    )


def _word_verdict(summary: CountsSummary) -> str:
    x, y, split, reversal = summary.x, summary.y, summary.split, summary.reversal
    overall, within = summary.unsplit_test, summary.test
    pair, by = f"{x} and {y}", listing(split, 4)
    before, after = overall.cautious < LEVEL, within.cautious < LEVEL
    if not within.dof:
        where = f" within any group of {by}" * bool(split)
        return f"{pair} do not both vary{where}, so the data cannot say if they are independent."
    # A test of numbers sees only linear dependence, so its 0 does not show independence.
    unrelated = "have no linear dependence" if summary.continuous else "are exactly independent"
    if not split:
        if not within.statistic:
            return f"{pair} {unrelated} in these data."
        if after:
            return f"{pair} are dependent: the differences are too large for chance."
        return f"{pair} could be independent: the differences could be chance."
    if reversal is not None:
        chance = " The differences within the groups could be chance." * (not after)
        return (
            f"The association reverses (Simpson's paradox). {y} = {reversal} goes "
            f"with {x} one way overall, and the other way in every group of {by}.{chance}"
        )
    if not within.statistic:
        opening = "The association vanishes. " * bool(overall.statistic)
        return f"{opening}In these data, {pair} {unrelated} given {by}."
    if before and not after:
        return (
            f"The association vanishes, as far as these data can tell. {pair} are dependent "
            f"overall, but given {by} the differences could be chance."
        )
    if after and not before:
        return f"An association appears. {pair} could be independent overall, but not given {by}."
    if after:
        return f"{pair} are dependent, overall and given {by}."
    return f"{pair} could be independent, overall and given {by}."


def _write_table(report: Report, summary: CountsSummary, table: CountTable) -> None:
    x, y = summary.x, summary.y
    group = zip(summary.split, table.group, strict=False)
    condition = ", ".join(f"{name} = {state}" for name, state in group)
    unsplit = ", not split" if summary.split else ""
    report.add(Heading(condition or f"All {counted(summary.test.cases, 'case')}{unsplit}"))

    def format_row(label: str, counts: Sequence[int]) -> list[str]:
        return [label, *(f"{count:,}" for count in (*counts, sum(counts)))]

    totals = [sum(column) for column in zip(*table.counts, strict=True)]
    rows = list(zip(summary.y_states, table.counts, strict=False))
    others = ["others"] if len(totals) > len(summary.x_states) else []
    header = [y, *summary.x_states, *others, "all"]
    report.add(Grid(header, [format_row(*row) for row in (*rows, ("all", totals))], over=x))
    if summary.y_state_count > len(rows):
        report.aside(
            f"The first {len(rows)} of the {summary.y_state_count:,} states of {y} are shown."
        )
    state = summary.x_states.index(summary.state)
    event = f"{x} = {summary.state} | {condition}" if condition else f"{x} = {summary.state}"
    report.aside(f"P({event}), and given {y} too:")
    share = totals[state] / sum(totals)
    report.add(Span("all", format_share(totals[state], sum(totals)), 0, share, 0, 1, share))
    for name, counts in rows:
        if total := sum(counts):
            value = format_share(counts[state], total)
            report.add(Span(f"{y} = {name}", value, 0, counts[state] / total, 0, 1, share))
