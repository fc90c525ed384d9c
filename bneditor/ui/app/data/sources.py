"""Where a window's data come from and go to: files, the clipboard, typing and sampling."""

import random
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from bneditor.data import sampling, tallies
from bneditor.data.choices import Choice, as_raw, following, interpret, renaming
from bneditor.data.guessing import Guess
from bneditor.errors import Error, counted, listing
from bneditor.formats.sheets.cells import RawTable
from bneditor.formats.sheets.reading import SUFFIXES, open_table, pasted_table
from bneditor.formats.sheets.writing import write_cases
from bneditor.model.dataset import Dataset
from bneditor.model.evidence import Evidence, describe_all
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.ui.app.data.counts import CountsForm
from bneditor.ui.app.data.preview import PreviewForm, Reading
from bneditor.ui.app.dialogs import Answer, Dialogs, Role
from bneditor.ui.app.exports import start_export
from bneditor.ui.app.forms import Form
from bneditor.ui.kit.widgets import label
from bneditor.ui.state.desk import Desk
from bneditor.ui.state.session import Session
from bneditor.ui.state.tasks import Steps, run_in_background

_READING_LABEL = "Reading the data…"
_KINDS = {".csv": "Comma-separated values", ".tsv": "Tab-separated values"}


class Sources:
    def __init__(
        self,
        window: QWidget,
        session: Session,
        desk: Desk,
        dialogs: Dialogs,
        show: Callable[[], None],
    ) -> None:
        self._window, self._session, self._desk, self._dialogs = window, session, desk, dialogs
        self._show = show
        # The tables behind the latest data, so that a column that was left out can come back.
        self._behind: deque[tuple[Dataset, RawTable, Sequence[Choice]]] = deque(maxlen=12)
        session.document.replaced.connect(lambda: self._behind.clear())
        desk.reread.connect(self._follow_rereading)

    def choose_and_open(self) -> None:
        self._dialogs.choose_source("Open Data", "Tables", [*SUFFIXES, ".txt", ".dat"], self.open)

    def open(self, path: Path, sheet: str | None = None, encoding: str | None = None) -> None:
        read = partial(open_table, path, sheet, self._session.model.names, encoding)
        self._read(path.name, read, path)

    def paste(self) -> None:
        text, names = QGuiApplication.clipboard().text(), self._session.model.names
        self._read(
            "The clipboard", lambda: pasted_table(text, names)._replace(source="Clipboard"), None
        )

    def _read(self, name: str, read: Callable[[], RawTable], path: Path | None) -> None:
        network = self._desk.network

        def work() -> Reading:
            table = (guess := Guess(read(), network)).table
            notes = [*table.notes, *(text for texts in guess.remarks for text in texts)]
            return Reading.of(table, guess.choices, network, notes)

        def fail(error: Error) -> None:
            text, reopen = (
                f"{name} could not be read as a table.",
                partial(self.open, path or Path(), None),
            )
            self._dialogs.report_read_error(text, path, error, reopen)

        self._desk.command_slot.submit(
            work, partial(self._preview, path), fail, label=_READING_LABEL
        )

    def _origin(self, data: Dataset) -> tuple[RawTable, Sequence[Choice]] | None:
        known = (
            (t, following(c, was, data)) for was, t, c in self._behind if data.has_values_of(was)
        )
        return next(known, None)

    def _follow_rereading(self, was: Dataset, name: str, values: Mapping[str, str | None]) -> None:
        if (origin := self._origin(was)) and (data := self._desk.data):
            table, choices = origin
            choices = [renaming(each, values) if each.name == name else each for each in choices]
            self._behind.append((data, table, choices))

    def edit_columns(self) -> None:
        data, network = self._desk.data, self._desk.network
        if data is not None:
            origin = self._origin(data)

            def work() -> Reading:
                table, choices = origin or as_raw(data)
                return Reading.of(table._replace(sheets=(), encoding=""), choices, network)

            self._desk.command_slot.submit(
                work,
                partial(self._preview, data.source_path, is_included=not data.private),
                self._refuse,
                label=_READING_LABEL,
            )

    def _preview(self, path: Path | None, reading: Reading, is_included: bool = False) -> None:
        def take(choices: Sequence[Choice]) -> None:
            def done(data: Dataset) -> None:
                self._behind.append((data, reading.table, choices))
                old = self._desk.data
                # The choice was made for the old cells, so it covers no others.
                stays = is_included or bool(old and old.saved and data.is_contained_in(old))
                self._use(replace(data, private=not stays, source_path=path and path.absolute()))
                if old and old.saved and not stays:
                    self._session.tell("These cases are not included in the model's file.")

            work = partial(interpret, reading.table, choices)
            self._desk.command_slot.submit(
                work, done, self._refuse, label=_READING_LABEL, sync_timeout=0.05
            )

        other_sheet = partial(self.open, path or Path())
        PreviewForm(
            self._window, reading, self._desk.network, take, other_sheet, partial(other_sheet, None)
        ).open()

    def _refuse(self, error: Error) -> None:
        self._session.refuse(str(error))

    def _use(self, data: Dataset) -> None:
        self._session.edit("Change Data", partial(_replace_data, data=data))
        self._show()

    def remove(self) -> None:
        self._session.edit("Remove Data", partial(_replace_data, data=None))

    def type_counts(self) -> None:
        chosen = self._session.selection.chosen.nodes
        variables, counts = tallies.first_table(self._session.model, chosen)
        old = self._desk.data

        def use(data: Dataset) -> None:
            is_unchanged = np.array_equal(data.weights, counts.ravel())
            # The table starts as the joint counts of every column, which are the rows.
            if not (old and tallies.can_edit_as_table(old)) or (
                not is_unchanged and set(old.names).isdisjoint(data.names)
            ):
                self._use(data)
                return
            data = replace(data, source=old.source, source_path=old.source_path)
            self._use(replace(data, private=old.private))
            if old.private and not is_unchanged:
                self._dialogs.ask(
                    "Include these counts in the model's file?",
                    f"They began as cases from {old.source or 'the data'}, which are not saved "
                    "with the model. If they stay out, the numbers that you typed are not saved.",
                    Answer("&Keep Them Out", role=Role.RejectRole),
                    Answer("&Include Them", partial(self._use, data)),
                )

        CountsForm(self._window, variables, counts, use).open()

    def sample(self) -> None:
        model = self._session.model.without_case()  # sampled rows are not private

        def get_arguments() -> tuple[Network, int, int, Evidence]:
            evidence = model.evidence if form.use_evidence.isChecked() else {}
            return model.network, form.count.value(), form.seed.value(), evidence

        def take() -> None:
            work = partial(sampling.sample, *get_arguments())
            source = f"Sample with seed {form.seed.value()}"
            if form.use_evidence.isChecked():
                source += ", given evidence"
            self._desk.command_slot.submit(
                work,
                lambda data: self._use(replace(data, source=source)),
                self._refuse,
                label="Sampling…",
            )

        def export() -> None:
            create_parts = partial(sampling.sample_parts, *get_arguments())
            count = form.count.value()
            form.reject()
            self._export("-sample", count, create_parts)

        findings = describe_all(model.network, model.evidence)
        form = SampleForm(self._window, sampling.sample_notes(model), findings, take, export)
        form.open()

    def export(self) -> None:
        if data := self._desk.data:
            self._export("-data", data.rows, lambda: [data])

    def export_predictions(self) -> None:
        data, found = self._desk.data, self._desk.prediction
        if data and found:
            self._export("-predictions", data.rows, lambda: [found.beside(data)])

    def _export(self, ending: str, rows: int, parts: Callable[[], Iterable[Dataset]]) -> None:
        def write(path: Path) -> Steps[None]:
            yield from run_in_background(lambda: write_cases(parts(), path))
            self._session.tell(f"Wrote {counted(rows, 'row')} to {path.name}.")

        def start_write(path: Path) -> None:
            start_export(self._session, self._dialogs, [path], write(path))

        self._dialogs.choose_target("Export Cases", _KINDS, start_write, ending)


def _replace_data(model: Model, data: Dataset | None) -> Model:
    return replace(model, data=data, aggregates=(), data_source="")


class SampleForm(Form):
    def __init__(
        self,
        window: QWidget,
        notes: Sequence[str],
        findings: Sequence[str],
        take: Callable[[], None],
        export: Callable[[], None],
    ) -> None:
        super().__init__(window, "Sample Cases", "Use as the Data", take)
        self.count = QSpinBox(minimum=1, maximum=100_000_000, value=1000)
        self.seed = QSpinBox(minimum=0, maximum=999_999_999, value=random.randrange(1, 1000))
        self.export = self.buttons.addButton(
            "Export as CSV…", QDialogButtonBox.ButtonRole.ActionRole
        )
        self.export.clicked.connect(lambda: export())
        layout = QFormLayout(self)
        layout.addRow("&Cases", self.count)
        layout.addRow("&Seed", self.seed)
        self.use_evidence = QCheckBox("Condition on the &evidence")
        if findings:
            self.use_evidence.setChecked(True)
            layout.addRow(self.use_evidence)
            layout.addRow(label(listing(findings, 4), "muted", wrap=True))
        layout.addRow(
            label(" ".join(["The same seed gives the same cases.", *notes]), "muted", wrap=True)
        )
        layout.addRow(self.buttons)
