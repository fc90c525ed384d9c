"""The Data tab's head, and its pages for counts, cases and prediction."""

from dataclasses import replace
from functools import partial

from bneditor.data.matching import Misfit
from bneditor.errors import counted, listing
from bneditor.model import limits
from bneditor.model.dataset import Dataset
from bneditor.teaching.report import Grid
from bneditor.teaching.topics import prediction
from bneditor.ui.panels.data.controls import PSEUDOCOUNTS, ControlWriter, by_name
from bneditor.ui.panels.data.learning import write_learning
from bneditor.ui.state.desk import Desk, Page

_FOLDS: dict[int | None, str] = {None: "Automatic", 0: "The model's tables"}
_FOLDS |= {folds: f"{folds}-fold cross-validation" for folds in (2, 5, 10, 20)}
_FOLD_PSEUDOCOUNTS = dict([(None, "As the model was learned"), *PSEUDOCOUNTS.items()])
_SOURCES = {
    "data:open": "Open a file…",
    "data:paste": "Paste",
    "data:type": "Type counts…",
    "data:sample": "Sample from the model…",
}
_MOST_CHIPS, _MOST_VALUES, _MOST_STRAYS = 6, 60, 3


class PageWriter(ControlWriter):
    def page(self, desk: Desk) -> None:
        self.space(10)
        if (data := desk.data) is None:
            if desk.saved_step or self.session.model.data_source:
                self._write_saved_step(desk)
            else:
                self._invite(desk)
            return
        self._head(desk, data)
        if desk.page is Page.COUNTS:
            self._question(desk, data)
        elif desk.page is Page.LEARN:
            write_learning(self, desk, data)
        elif not data.by_node(desk.network):
            self.note("This needs a network whose nodes are named as the columns are.")
        elif desk.page is Page.CASES:
            self._cases(desk, data)
        elif desk.page is Page.PREDICT:
            self._predict(desk, data)
        if desk.report is not None:
            for block in desk.report.blocks:
                self.block(block)
        elif desk.page in (Page.COUNTS, Page.FIT) and not desk.report_slot.busy:
            self.chips([self.chip("again", "Test again", desk.ask_again)])
        self.space(12)

    def _write_saved_step(self, desk: Desk) -> None:
        source = self.session.model.data_source
        rows = f"The rows from {source}" if source else "The rows of the data"
        self.text(f"{rows} are not in this file.", self.colors.text, self.fonts.body, 4)
        self.chips([self.command(*item) for item in _SOURCES.items()])
        if desk.report is not None:
            self.rule()
            for block in desk.report.blocks:
                self.block(block)
        self.space(12)

    def _invite(self, desk: Desk) -> None:
        self.text("Start from data", self.colors.text, self.fonts.name)
        self.note(
            "Open, drop or paste a CSV, TSV or Excel table. It has a row of names, and then one "
            "row for each case, or for each combination with its count."
        )
        sources = [*_SOURCES.items()][: None if desk.network else -1]
        self.chips([self.command(*each, primary=each is sources[0]) for each in sources])
        self.space(6)
        self.note(
            "Then see independence in the counts, hold your graph against them, learn tables "
            "or arrows, and predict."
        )

    def _head(self, desk: Desk, data: Dataset) -> None:
        session, unmatched = self.session, desk.mismatch
        size = f"{counted(data.cases, 'case')}, {counted(len(data.columns), 'column')}"
        self.text(
            f"{data.source}: {size}" if data.source else size, self.colors.text, self.fonts.body, 2
        )
        others = _SOURCES | {"data:export": "Export as CSV…", "data:remove": "Remove the data"}
        more = partial(
            self.offer, "Replace, export or remove the data", others, session.command_requested.emit
        )
        chips = [self.command("data:columns", "Columns…", "Kinds, states, bins and missing values")]
        chips.append(self.chip("Other", "Replace, export or remove ▾", more))
        if data.small:
            keep = partial(replace, data=replace(data, private=not data.private))
            switch = partial(session.edit, "Include Cases in File", keep)
            text = f"{'☐' if data.private else '☑'} Include the cases in the model's file"
            chips.append(self.chip("keep", text, switch, "Whoever gets the file gets these cases"))
        self.chips(chips)
        if not data.small:
            self.note(f"Over {limits.SAVED_CELLS:,} cells, so not saved with the model.")
        for problem in unmatched.problems[:3]:
            self._misfit(desk, problem)
        if unmatched.problems:
            tip = "Their tables, and those of their children, lose their numbers"
            self.chips([self.command("data:states", "Give the nodes their columns' states…", tip)])
        told = desk.page is Page.LEARN and desk.outcome.notes  # which name what is unmatched
        if unmatched.nodes and not told and data.by_node(desk.network):
            self.note(f"No column for {listing(unmatched.nodes, 5)}.")
        if unmatched.columns and (desk.page is not Page.COUNTS or not desk.network):
            if desk.network and not told:
                self.note(f"No node for {listing(unmatched.columns, 5)}.")
            self.chips([self.command("data:nodes", "Add the columns as nodes")])
        self.space(6)
        self.chip_padding = 16
        pages = (self.chip(page, page, partial(desk.turn_to, page)) for page in Page)
        self.chips([self.lit_chip(chip, chip.key is desk.page) for chip in pages])
        self.chip_padding = 20
        self.rule()

    def _misfit(self, desk: Desk, problem: Misfit) -> None:
        self.text(problem.text, self.colors.error)
        for value, nearest in problem.strays[:_MOST_STRAYS]:
            offers = {nearest: f'Read "{value}" as "{nearest}"'} if nearest else {}
            chips = [
                self.chip(
                    (problem.column, value, meant),
                    text,
                    partial(desk.read_as, problem.column, value, meant),
                    f"{text}. No table changes, nor does the file that the data came from",
                )
                for meant, text in [*offers.items(), (None, f'Read "{value}" as missing')]
            ]
            self.chips(chips)

    def _question(self, desk: Desk, data: Dataset) -> None:
        if (asked := desk.question) is None:
            self.note("A table of counts needs two columns.")
            return
        x, y, split, state = asked

        def put(role: str, name: str) -> None:
            """Choosing the other side swaps the two."""
            pair = [name, x if name == y else y] if role == "X" else [y if name == x else x, name]
            rest = tuple(each for each in split if each != name)
            desk.ask(type(asked)(pair[0], pair[1], rest, state * (pair[0] == x)))

        def split_by(names: tuple[str, ...]) -> None:
            desk.ask(asked._replace(split=names))

        def show(index: int) -> None:
            desk.ask(asked._replace(state=index))

        names, states = by_name(data.names), dict(enumerate(data.column(x).states))
        chips = [self.menu("X", x, names, partial(put, "X"))]
        if len(states) > _MOST_CHIPS:
            chips.append(self.menu("State", state, states, show))
        else:
            chips += (
                self.lit_chip(self.chip(("state", at), name, partial(show, at)), at == state)
                for at, name in states.items()
            )
        self.chips(chips, "X", 58)
        self.setting("Y", y, names, partial(put, "Y"), 58)
        chips = [
            self.chip(
                ("split", name),
                f"{name}  ×",
                partial(split_by, tuple(each for each in split if each != name)),
                f"Do not split by {name}",
            )
            for name in split
        ]
        if free := by_name(name for name in data.names if name not in (x, y, *split)):
            pick = partial(self.offer, "Split by", free, lambda name: split_by((*split, name)))
            chips.append(self.chip("split", "+", pick, "Split by a column"))
        if chips:
            self.chips(chips, "Split by", 58)

    def _cases(self, desk: Desk, data: Dataset) -> None:
        network, row = desk.network, desk.case
        columns, kind = data.by_node(network), "Case" if data.counts is None else "Row"
        place = f"{kind} {'–' if row is None else f'{row + 1:,}'} of {data.rows:,} ▾"
        steps = [
            self.chip("back", "◂ Back", partial(desk.step_case, -1), "The case before ([)"),
            self.chip("next", "Next ▸", partial(desk.step_case, 1), "The next case (])"),
        ]
        go = self.command("case:go", place, "Go to a case by its number")._replace(key="place")
        self.chips([*(chip._replace(steady=True) for chip in steps), go])
        hideable = {None: "Nothing"} | {node: network[node].name for node in columns}
        self.setting("Hide", desk.hidden, hideable, desk.hide, 58)
        if row is None:
            self.note("Each case becomes the evidence. Hide a node to see it predicted.")
            return
        if not desk.case_is_evidence:
            self.note("The evidence has changed since this case was entered.")
        if self.session.model.has_case:
            self.note("This case's findings are left out of files, exports and lesson steps.")
            tip = "Make them ordinary evidence, which is saved and exported"
            self.chips([self.command("case:include", "Include this case", tip)])
        if data.counts is not None:
            self.note(f"This row stands for {counted(round(data.counts[row]), 'case')}.")
        rows = []
        for node in sorted(columns, key=lambda each: each != desk.hidden)[:_MOST_VALUES]:
            [cell] = columns[node].cells(slice(row, row + 1))
            text = "(missing)" if cell is None else cell if isinstance(cell, str) else f"{cell:.9g}"
            rows.append([columns[node].name + " (hidden)" * (node == desk.hidden), text])
        self.block(Grid(["Column", "Value"], rows, 2, lit=[0] * (desk.hidden in columns)))
        if len(columns) > _MOST_VALUES:
            self.note(f"The first {_MOST_VALUES} of {len(columns):,} columns are shown.")

    def _predict(self, desk: Desk, data: Dataset) -> None:
        how = desk.guessing

        def change(field: str, value: object) -> None:
            desk.set_guessing(how._replace(**{field: value}))  # type: ignore[arg-type]

        targets = {node.id: node.name for node in desk.network}
        self.setting("Target", how.target, targets, partial(change, "target"))
        self.setting("Using", how.folds, _FOLDS, partial(change, "folds"))
        if how.folds:
            self.setting(
                "Pseudocount", how.pseudocount, _FOLD_PSEUDOCOUNTS, partial(change, "pseudocount")
            )
        if desk.prediction is None:
            if how.folds is None:
                self.note(
                    "New cases are scored with the model's tables. The cases that it was learned "
                    "from are cross-validated."
                )
            self.chips([self.command("data:predict", "Predict every row", primary=True)])
            return
        for block in prediction.describe(desk.prediction).blocks:
            self.block(block)
        self.chips([self.command("data:predictions", "Export the predictions…")])
