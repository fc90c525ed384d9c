"""The Learn page."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from bneditor.data.gaps import gap_notes
from bneditor.data.scores import Score
from bneditor.data.searching import Method
from bneditor.errors import counted
from bneditor.model.dataset import Dataset
from bneditor.teaching.report import Item, OpenCell
from bneditor.ui.panels.data.controls import PSEUDOCOUNTS, ControlWriter, by_name
from bneditor.ui.state.desk import Desk

_METHODS = {
    Method.TABU: "Search by score, thorough",
    Method.CLIMB: "Search by score, hill climbing only",
    Method.PC: "Independence tests (PC-stable)",
    Method.NAIVE: "Naive Bayes",
    Method.TAN: "Tree-augmented naive Bayes (TAN)",
}
_LEVELS = {level: f"{level:g}" for level in (0.1, 0.05, 0.01, 0.001)}
_PRIOR_CASES = {float(cases): str(cases) for cases in (1, 2, 5, 10, 20, 50, 100)}
_MOST_LISTED = 8
_ANY = ""  # no column has this name


def write_learning(writer: ControlWriter, desk: Desk, data: Dataset) -> None:
    recipe = desk.recipe

    def setter(field: str) -> partial[None]:
        return partial(_set, desk, field)

    writer.setting("Pseudocount", recipe.pseudocount, PSEUDOCOUNTS, setter("pseudocount"))
    writer.heading("Tables, for the graph as drawn")
    if data.by_node(desk.network):
        writer.chips([writer.command("data:tables", "Learn tables", primary=True)])
        _write_outcome(writer, desk)
    else:
        writer.note("No node has a column yet. Add the columns and draw arrows, or learn a graph.")
    writer.heading("Graph and tables")
    writer.setting("Method", recipe.method, _METHODS, setter("method"))
    if recipe.method.classifies:
        classes = by_name(column.name for column in data.columns if column.states)
        writer.setting("Class", recipe.target, classes, setter("target"))
    else:
        if recipe.method is Method.PC:
            writer.setting("Test level", recipe.level, _LEVELS, setter("level"))
        else:
            writer.setting("Score", recipe.score, {s: s.value for s in Score}, setter("score"))
            if recipe.score is Score.BDEU:
                writer.setting(
                    "Prior cases", recipe.prior_cases, _PRIOR_CASES, setter("prior_cases")
                )
        for field in ("required", "forbidden"):
            _write_arrows(writer, desk, data, field)
    writer.space(2)
    writer.chips([writer.command("data:graph", "Learn graph…", primary=True)])
    writer.note("You will see the proposal before anything changes.")


def _set(desk: Desk, field: str, value: object) -> None:
    desk.set_recipe(replace(desk.recipe, **{field: value}))  # type: ignore[arg-type]


def _write_outcome(writer: ControlWriter, desk: Desk) -> None:
    notes, gaps = desk.outcome
    for note in (*notes, *gap_notes(gaps, named=False)):
        writer.note(note)
    for gap in gaps[:_MOST_LISTED]:
        title = f"{gap.node.name}: {gap.row_count:,} of {counted(len(gap.rows), 'row')}"
        writer.block(Item(title, action=OpenCell(gap.node.id, int(gap.rows.argmax()), 0)))
    if more := gaps[_MOST_LISTED:]:
        rows = sum(gap.row_count for gap in more)
        writer.note(f"And {counted(rows, 'row')} of {counted(len(more), 'more node')}.")


def _write_arrows(writer: ControlWriter, desk: Desk, data: Dataset, field: str) -> None:
    listed: list[tuple[str, str]] = list(getattr(desk.recipe, field))
    other = "forbidden" if field == "required" else "required"

    def add(arrows: Collection[tuple[str, str]]) -> None:
        rest = [arrow for arrow in getattr(desk.recipe, other) if arrow not in arrows]
        _set(desk, other, rest)
        _set(desk, field, list(dict.fromkeys([*listed, *arrows])))

    def ends(but: str | None) -> dict[str, str]:
        wild = {_ANY: "(any column)"} if field == "forbidden" and but != _ANY else {}
        return wild | by_name(name for name in data.names if name != but)

    def join(tail: str, head: str) -> None:
        tails, heads = ([end] if end else data.names for end in (tail, head))
        add([(a, b) for a in tails for b in heads if a != b])

    def choose_head(tail: str) -> None:
        writer.offer(f"From {tail or 'any column'} to…", ends(tail), partial(join, tail))

    chips = [
        writer.chip(
            (field, arrow),
            f"{' → '.join(arrow)}  ×",
            partial(_set, desk, field, [each for each in listed if each != arrow]),
            "Take this rule out",
        )
        for arrow in listed[:_MOST_LISTED]
    ]
    if more := listed[_MOST_LISTED:]:
        drop = partial(_set, desk, field, listed[:_MOST_LISTED])
        chips.append(
            writer.chip((field, "more"), f"and {len(more):,} more  ×", drop, "Take those out")
        )
    choose_tail = partial(writer.offer, "An arrow from…", ends(None), choose_head)
    chips.append(writer.chip((field, "add"), "+", choose_tail, f"Add a {field} arrow"))
    columns = data.by_node(desk.network)
    drawn = [
        (columns[tail].name, columns[head].name)
        for tail, head in desk.network.dag.arrows()
        if tail in columns and head in columns
    ]
    if field == "required" and not set(drawn) <= set(listed):
        chips.append(writer.chip("drawn", "+ those drawn", partial(add, drawn), "Keep my arrows"))
    writer.chips(chips, field.capitalize(), 92)
