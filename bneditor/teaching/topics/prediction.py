"""How well a target was predicted."""

import math

from bneditor.data.prediction_result import Prediction
from bneditor.errors import counted, listing
from bneditor.notation import format_probability, format_value
from bneditor.teaching.report import Grid, Heading, Item, Report, Span

_MOST_STATES, _MOST_LISTED = 5, 20


def describe(found: Prediction) -> Report:
    report = Report()
    how = f"by {found.folds}-fold cross-validation" if found.folds else "with the model's tables"
    if not found.cases:
        predicted = counted(found.data.cases - found.impossible, "case")
        report.verdict(f"Predicted {found.target} for {predicted}, {how}.")
        report.say("No case has a value for it, so there is no score.")
    elif found.states:
        right = f"{found.confusion.trace():,.0f} of {counted(found.cases, 'case')}"
        report.verdict(f"{format_probability(found.accuracy)} right: {right}, {how}.")
        report.say(f"Always naming the commonest state gets {format_probability(found.baseline)}.")
    elif not math.isnan(found.error):
        error, spread = (format_value(v, found.baseline) for v in (found.error, found.baseline))
        report.verdict(f"The root mean squared error is {error}, {how}.")
        report.say(f"Always naming the mean gets {spread}.")
    if found.impossible:
        rows = [str(number) for number in found.impossible_rows]
        report.say(
            f"Impossible under the tables, so not predicted: {counted(found.impossible, 'case')}, "
            f"in {'rows' if rows[1:] else 'row'} {listing(rows, _MOST_LISTED)} of the source."
        )
    for note in found.notes:
        report.say(note)
    if found.cases and found.states:
        _write_confusion(found, report)
    return report


def _write_confusion(found: Prediction, report: Report) -> None:
    states, matrix = found.states, found.confusion
    if len(states) <= _MOST_STATES:
        rows = [[s, *(f"{n:,.0f}" for n in row)] for s, row in zip(states, matrix, strict=True)]
        report.add(Heading("Confusion matrix"), Grid(["in truth", *states], rows, over="predicted"))
    else:
        report.add(Heading("Commonest confusions"))
        places = (divmod(int(at), len(states)) for at in (-matrix).argsort(None, "stable"))
        wrong = [(a, b) for a, b in places if a != b and matrix[a, b]][:_MOST_LISTED]
        report.add(
            *(Item(f"{states[a]} taken for {states[b]}: {matrix[a, b]:,.0f}") for a, b in wrong)
        )
    report.add(Heading("Right, for each true state"))
    for at, state in enumerate(states[:_MOST_LISTED]):
        if total := matrix[at].sum():
            share = (
                f"{matrix[at, at]:,.0f}/{total:,.0f} = {format_probability(matrix[at, at] / total)}"
            )
            report.add(Span(state, share, 0, matrix[at, at] / total, 0, 1))
