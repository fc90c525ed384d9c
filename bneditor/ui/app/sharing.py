"""Exporting, copying and comparing. The numbers are worked out in the background."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from bneditor.errors import Error, listing
from bneditor.formats import disk, files, native
from bneditor.formats.overwrite import is_same_file
from bneditor.model.dag import NodeId
from bneditor.model.lesson import Step
from bneditor.progress import check_cancelled
from bneditor.teaching.lookup import Coverage
from bneditor.teaching.playback import Frame, Projectionist, Setting
from bneditor.teaching.quiz.compose import Quiz, compose
from bneditor.teaching.redaction import CASE_OMITTED, prepare_for_copying
from bneditor.ui.app.classroom import Classroom
from bneditor.ui.app.dialogs import Dialogs
from bneditor.ui.app.exports import start_export
from bneditor.ui.app.forms import ClickableForm, QuizForm, QuizOrder
from bneditor.ui.canvas.clipboard import pasted_model
from bneditor.ui.canvas.shapes import placed
from bneditor.ui.figures import devices, tikz
from bneditor.ui.figures.formats import FORMATS
from bneditor.ui.figures.page import Answers, web_page
from bneditor.ui.figures.slides import slides
from bneditor.ui.figures.still import Still
from bneditor.ui.figures.worksheet import Papers, answer_key, worksheet
from bneditor.ui.state.session import Session
from bneditor.ui.state.tasks import Steps, TaskSlot, run_in_background

T = TypeVar("T")
_SYNC_TIMEOUT_SECONDS = 0.015
_PDF = {".pdf": "PDF"}


class Sharing(QObject):
    def __init__(
        self, window: QWidget, session: Session, dialogs: Dialogs, classroom: Classroom
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._dialogs = dialogs
        self._classroom = classroom
        self.copy_slot = session.tasks.create_slot()
        self.quiz_slot = session.tasks.create_slot()
        self.comparison_slot = session.tasks.create_slot()
        session.comparison_requested.connect(self.compare)

    def _submit(
        self, slot: TaskSlot, action: str, work: Callable[[], T], on_done: Callable[[T], object]
    ) -> None:
        def show_error(error: Error) -> None:
            self._dialogs.complain(f"{action} failed.", str(error))

        slot.submit(
            work, on_done, show_error, label=f"{action}…", sync_timeout=_SYNC_TIMEOUT_SECONDS
        )

    def _write_files(
        self, contents: dict[Path, bytes], notes: Sequence[str] = (), omission: str = ""
    ) -> Steps[None]:
        yield from run_in_background(partial(disk.write_files, contents))
        self._session.tell(f"Exported {listing([path.name for path in contents])}.{omission}")
        for note in notes[:2]:
            self._session.refuse(note)

    def _describe_omitted_case(self) -> str:
        return f" {CASE_OMITTED}" if self._session.model.has_case else ""

    def _capture_frame(self, view: tuple[NodeId, ...] = ()) -> Callable[[], Frame]:
        """Return the work that computes `view`, or else the whole network, as it is shown now."""
        session, notation = self._session, self._session.preferences.notation
        model, marks, previous = session.model, session.marks, session.previous_evidence
        if model.has_case or session.document.previous_has_case:
            # Ticks and an explanation's marks are computed from those findings too.
            model, marks, previous = model.without_case(), None, None
        step = Step(
            evidence=model.evidence,
            focus=session.selection.focus,
            layers=session.layers,
            look=session.look,
            view=view,
        )
        shown = Setting(model, step, previous)

        def compute_frame() -> Frame:
            frame = Projectionist(model, notation, check_cancelled).frame(shown)
            return replace(frame, marks=marks)

        return compute_frame

    def export_model(self) -> None:
        kinds = {suffix: name for suffix, (_, name) in files.WRITTEN.items()}
        self._dialogs.choose_target(
            "Export for Another Program", kinds, self.write_model, "-export"
        )

    def write_model(self, path: Path) -> None:
        self._session.finishing.emit()
        model, omission = self._session.model_to_save, self._describe_omitted_case()

        def write() -> Steps[None]:
            data, notes = yield from run_in_background(
                partial(files.encode, model.without_case(), path)
            )
            yield from self._write_files({path: data}, omission=omission)
            self._dialogs.inform(f"{path.name} was exported, with these changes.", notes)

        start_export(self._session, self._dialogs, [path], write())

    def export_figure(self, only_selected: bool = False) -> None:
        self._dialogs.wait_for_edit(partial(self._export_figure, only_selected))

    def _export_figure(self, only_selected: bool) -> None:
        view = tuple(self._session.selection.chosen.nodes) if only_selected else ()
        kinds = {suffix: each.name for suffix, each in FORMATS.items()}
        self._dialogs.choose_target("Export Figure", kinds, partial(self.write_figure, view=view))

    def write_figure(self, path: Path, view: tuple[NodeId, ...] = ()) -> None:
        kind, title = FORMATS[path.suffix.lower()], self._session.model.title
        compute_frame, notation = self._capture_frame(view), self._session.preferences.notation
        omission = self._describe_omitted_case()

        def write() -> Steps[None]:
            frame = yield from run_in_background(compute_frame)
            encode = kind.prepare(Still(frame, notation).figure(), title)
            data = yield from run_in_background(encode)
            yield from self._write_files({path: data}, omission=omission)

        start_export(self._session, self._dialogs, [path], write())

    def copy_figure(self, suffix: str) -> None:
        self._dialogs.wait_for_edit(partial(self._copy_figure, suffix))

    def _copy_figure(self, suffix: str) -> None:
        kind, title = FORMATS[suffix], self._session.model.title
        notation, omission = self._session.preferences.notation, self._describe_omitted_case()

        def copy(content: QImage | bytes) -> None:
            data = QMimeData()
            if isinstance(content, QImage):
                data.setImageData(content)
            else:
                data.setData(kind.media_type, content)
                if suffix != ".pdf":
                    data.setText(content.decode())
            QGuiApplication.clipboard().setMimeData(data)
            self._session.tell(f"Copied the figure as {kind.name}.{omission}")

        def encode(frame: Frame) -> None:
            drawing = Still(frame, notation).figure()
            if suffix == ".png":
                copy(devices.image(drawing))
                return
            finish = kind.prepare(drawing, title)
            alone = tikz.without_document if suffix == ".tex" else bytes
            self._submit(self.copy_slot, "Copying the figure", lambda: alone(finish()), copy)

        self._submit(self.copy_slot, "Copying the figure", self._capture_frame(), encode)

    def export_slides(self) -> None:
        self._dialogs.choose_target("Export Slides", _PDF, self.write_slides, "-slides")

    def write_slides(self, path: Path) -> None:
        model, notation = self._session.model, self._session.preferences.notation

        def compute_frames() -> tuple[list[Frame], list[str]]:
            projectionist = Projectionist(model, notation, check_cancelled)
            return projectionist.lesson_frames(), projectionist.problems

        def write() -> Steps[None]:
            frames, problems = yield from run_in_background(compute_frames)
            data = yield from devices.pdf(slides(frames, notation), model.title, model.author)
            yield from self._write_files({path: data}, problems)

        start_export(self._session, self._dialogs, [path], write())

    def export_page(self) -> None:
        self._dialogs.wait_for_edit(self._export_page)

    def _export_page(self) -> None:
        def choose(clickable: Collection[NodeId]) -> None:
            write = partial(self.write_page, clickable)
            self._dialogs.choose_target("Export Web Page", {".html": "Web page"}, write)

        model = self._session.model.without_case()
        if (coverage := Coverage(model)).size(model.network.nodes).within():
            choose(model.network.nodes)
        else:
            ClickableForm(self._window, coverage, choose).open()

    def write_page(self, clickable: Collection[NodeId], path: Path) -> None:
        model, notation = self._session.model_to_save, self._session.preferences.notation
        omission = self._describe_omitted_case()

        def write() -> Steps[None]:
            compute_answers = partial(Answers.of, model, clickable, notation, check_cancelled)
            answers = yield from run_in_background(compute_answers)
            yield from self._write_files({path: web_page(answers)}, answers.problems, omission)

        start_export(self._session, self._dialogs, [path], write())

    def _order_quiz(self, verb: str, then: Callable[[Quiz], None]) -> None:
        def open_form() -> None:
            selected = self._session.selection.chosen.nodes
            QuizForm(self._window, verb, selected, partial(self.compose, then=then)).open()

        self._dialogs.wait_for_edit(open_form)

    def compose(self, order: QuizOrder, then: Callable[[Quiz], None]) -> None:
        def lay_out(quiz: Quiz) -> None:
            for note in quiz.shortfall(order.questions):
                self._session.tell(note)
            then(replace(quiz, model=placed(quiz.model)))

        model, notation = self._session.model, self._session.preferences.notation
        work = partial(compose, model, *order, notation, check_cancelled)
        self._submit(self.quiz_slot, "Making the quiz", work, lay_out)

    def take_quiz(self) -> None:
        self._order_quiz("Start", self._classroom.examine)

    def export_worksheet(self) -> None:
        def choose_key(quiz: Quiz, path: Path) -> None:
            write, near = (
                partial(self.write_worksheet, quiz, path),
                path.with_stem(f"{path.stem}-key"),
            )
            self._dialogs.choose_target("Export Its Answer Key", _PDF, write, near)

        def choose(quiz: Quiz) -> None:
            then = partial(choose_key, quiz)
            self._dialogs.choose_target("Export Worksheet", _PDF, then, "-worksheet")

        self._order_quiz("Export…", choose)

    def write_worksheet(self, quiz: Quiz, path: Path, key: Path) -> None:
        def write() -> Steps[None]:
            papers = yield from run_in_background(partial(Papers.of, quiz, check_cancelled))
            questions = yield from devices.pdf(worksheet(papers), quiz.model.title)
            answers = yield from devices.pdf(answer_key(papers), quiz.model.title)
            yield from self._write_files({path: questions, key: answers})

        if is_same_file(key, path):
            self._dialogs.complain("Nothing was exported.", "The key needs a file of its own.")
        else:
            start_export(self._session, self._dialogs, [path, key], write())

    def copy_model(self) -> None:
        self._dialogs.wait_for_edit(self._copy_model)

    def _copy_model(self) -> None:
        model, omission = self._session.model_to_save, self._describe_omitted_case()
        subject = "whole model as text"
        if model.data and not model.data.is_typed:
            subject = "model as text, without the rows of its data"

        def copy(text: bytes) -> None:
            QGuiApplication.clipboard().setText(text.decode())
            self._session.tell(f"Copied the {subject}. Paste it into an empty editor.{omission}")

        def encode() -> bytes:
            return native.write(prepare_for_copying(model, check_cancelled))

        self._submit(self.copy_slot, "Copying the model", encode, copy)

    def compare(self, from_clipboard: bool) -> None:
        if not from_clipboard:
            self._dialogs.choose_model("Compare With", self.compare_with)
            return
        try:
            self._compare_loaded("the clipboard", pasted_model())
        except Error as error:
            self._session.refuse(f"The clipboard holds no model. {error}")

    def compare_with(self, path: Path) -> None:
        self._submit(
            self.comparison_slot,
            f"Reading {path.name}",
            partial(files.load_for_editing, path),
            partial(self._compare_loaded, path.name),
        )

    def _compare_loaded(self, name: str, loaded: files.Loaded) -> None:
        self._session.compare_with(name, loaded.model.network)
        self._dialogs.inform(f"The model in {name} was read with these changes.", loaded.notes)
