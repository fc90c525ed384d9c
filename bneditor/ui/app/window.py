"""The window. It only assembles the parts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QMainWindow, QSplitter, QWidget

from bneditor.ui.app import menus
from bneditor.ui.app.banner import Banner
from bneditor.ui.app.binning import open_binning_form
from bneditor.ui.app.classroom import Classroom
from bneditor.ui.app.commands import data, editing, helping, network, reasoning, teaching, viewing
from bneditor.ui.app.data.sources import Sources
from bneditor.ui.app.data.studies import Studies
from bneditor.ui.app.dialogs import Dialogs
from bneditor.ui.app.filing import Filing
from bneditor.ui.app.forms import Form
from bneditor.ui.app.legend import Legend
from bneditor.ui.app.neighbourhood import Neighbourhood
from bneditor.ui.app.pickers import Pickers
from bneditor.ui.app.restoring import Restoring
from bneditor.ui.app.sharing import Sharing
from bneditor.ui.app.status import StatusLine
from bneditor.ui.app.toolbar import MainToolbar
from bneditor.ui.app.welcome import Welcome
from bneditor.ui.app.write_wait_dialog import WriteWaitDialog
from bneditor.ui.canvas.clipboard import Clipboard
from bneditor.ui.canvas.operations import Operations
from bneditor.ui.canvas.view import Canvas
from bneditor.ui.kit.inline import ENTER_KEYS
from bneditor.ui.kit.ring import FocusRing
from bneditor.ui.kit.widgets import Toast, column
from bneditor.ui.panels.side import SidePanel
from bneditor.ui.state.actions import Actions
from bneditor.ui.state.autosave import Autosave
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.session import Session

_COMMAND_GROUPS = (
    network.network_commands,
    editing.editing_commands,
    network.arranging_commands,
    reasoning.evidence_commands,
    reasoning.explaining_commands,
    data.data_commands,
    viewing.viewing_commands,
    editing.files_commands,
    teaching.lesson_commands,
    teaching.sharing_commands,
    network.moving_commands,
    helping.help_commands,
)
_PANEL_WIDTH = 410
_LESSON_WIDTH = 280
_ROOMY = QSize(1600, 960)
_WINDOW_FRAME = QSize(16, 48)


class Window(QMainWindow):
    open_windows: ClassVar[list[Window]] = []

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._may_close = False
        self.session = session = Session(self, preferences)
        self.canvas = Canvas(session)
        self.neighbourhood = Neighbourhood(session, self.canvas)
        self.panel = SidePanel(session)
        self.dialogs = dialogs = Dialogs(self, session)
        self.filing = Filing(session, dialogs)
        self.autosave = Autosave(session)
        self.restoring = Restoring(self)
        self.banner = Banner(session.document, self.filing, self.autosave)
        self.operations = Operations(self.canvas)
        self.clipboard = Clipboard(self.canvas)
        self.classroom = Classroom(self, self.canvas, self.panel)
        self.sharing = Sharing(self, session, dialogs, self.classroom)
        desk = self.panel.data.desk
        self.sources = Sources(self, session, desk, dialogs, self.panel.show_data)
        self.studies = Studies(self, self.canvas, desk, dialogs, self.panel.show_data)
        self.commands = Actions(self, self.canvas, session.finishing.emit)
        self.pickers = Pickers(self, self.canvas, session, self.commands)
        for group in _COMMAND_GROUPS:
            for command in group(self):
                self.commands.add(command)
        Welcome(self.canvas, self.commands, self.filing.open)
        self.toast = Toast(self.canvas)
        self.ring = FocusRing(self)
        self.status = StatusLine(session)

        menus.fill_menu_bar(self.menuBar(), self.commands, preferences, self.filing.open)
        self.addToolBar(MainToolbar(self.commands, self.canvas))
        self.setStatusBar(self.status)
        self.opening = self.status.show_progress_of(self.filing.slot)
        self.studying = self.status.show_progress_of(desk.command_slot)
        self.status.show_progress_of(session.edit_runner.slot)
        self.status.show_progress_of(self.sharing.copy_slot)
        self.status.show_progress_of(self.sharing.quiz_slot)
        self.status.show_progress_of(self.sharing.comparison_slot)
        room = self.screen().availableSize() - _WINDOW_FRAME
        self.resize(room.boundedTo(_ROOMY))
        if not self.open_windows:  # a second one would hide the first
            self.restoreGeometry(preferences.arrangement("geometry"))
        self._splitter = self._split(Legend(self.commands, preferences))
        self.setCentralWidget(self._splitter)
        self._splitter.restoreState(preferences.arrangement("panel"))
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        session.binning_requested.connect(lambda request: open_binning_form(self, session, request))
        session.edit_runner.confirmation_requested.connect(dialogs.confirm_inexact_edit)
        session.edit_runner.slot.changed.connect(self.commands.refresh)
        session.noted.connect(dialogs.inform)
        session.tasks.write_failed.connect(dialogs.complain)
        session.tasks.write_cancelled.connect(session.refuse)
        session.command_requested.connect(self.commands.run)
        self.filing.table_chosen.connect(lambda path: self.sources.open(path))
        self.panel.data.sheet.addActions([self.commands["case:next"], self.commands["case:back"]])
        session.said.connect(self.toast.say)
        session.changed.connect(self._follow)
        session.document.history.indexChanged.connect(self._follow_history)
        session.document.revised.connect(self.toast.hide)
        session.document.opened.connect(self._show_opened)
        steps = [action for command, action in self.commands if command.id.startswith("step:")]
        self.panel.explain.sheet.addActions(steps)
        self.panel.explain.explainer.changed.connect(self.commands.refresh)
        self.panel.currentChanged.connect(self._follow)
        self.classroom.pane.rearranged.connect(self.commands.refresh)
        self.canvas.menu_requested.connect(self._show_menu)
        session.states_requested.connect(self.pickers.state)
        self._follow()
        self.canvas.setFocus()
        self.open_windows.append(self)

    def _split(self, legend: Legend) -> QSplitter:
        # The legend runs under the lesson too, or a laptop would have no room for its switches.
        left = QWidget()
        layout = column(left, 0)
        views = QSplitter(Qt.Orientation.Vertical, handleWidth=3, childrenCollapsible=False)
        views.addWidget(self.canvas)
        views.addWidget(self.neighbourhood)
        views.setSizes([self.height(), 2 * self.height()])
        layout.addWidget(self.banner)
        layout.addWidget(_side_by_side(self.classroom.pane, views, [_LESSON_WIDTH, 0]), 1)
        layout.addWidget(legend)
        return _side_by_side(left, self.panel, [0, max(_PANEL_WIDTH, round(0.3 * self.width()))])

    def open_another(self) -> Window:
        (window := Window(self.session.preferences)).show()
        return window

    def quit(self) -> None:
        """Close each window in turn, until one is kept open."""
        for window in self.open_windows[-1:]:
            window.activateWindow()
            if any(form.isVisible() for form in window.findChildren(Form)):
                # Quit came from another window, and the form may hold typed numbers.
                window.raise_()
                window.session.refuse("Finish or cancel this dialog, and then quit.")
            else:
                window._confirm_close(window._close_and_quit)

    def _confirm_close(self, on_confirmed: Callable[[], object]) -> None:
        """Ask about unsaved changes, and then wait for the exports."""
        if not any(dialog.isVisible() for dialog in self.findChildren(WriteWaitDialog)):
            self.filing.guard(partial(self._wait_for_writes, on_confirmed))

    def _wait_for_writes(self, on_finished: Callable[[], object]) -> None:
        if self.session.tasks.writes:
            self.raise_()  # the presentation may cover this window
            WriteWaitDialog(self, self.session.tasks, on_finished).open()
        else:
            on_finished()

    def _close_and_quit(self) -> None:
        self.close_without_asking()
        self.quit()

    def _follow(self) -> None:
        document = self.session.document
        self.setWindowTitle(f"{document.origin.name.replace('[*]', '[*][*]')}[*] — bneditor")
        if document.modified != self.isWindowModified():
            self.setWindowModified(document.modified)
        self.commands.refresh()

    def _follow_history(self) -> None:
        history = self.session.document.history
        self.commands["undo"].setText(f"&Undo {history.undoText()}".strip())
        self.commands["redo"].setText(f"&Redo {history.redoText()}".strip())
        self.commands.refresh("undo", "redo")

    def _show_opened(self) -> None:
        self.canvas.fit()
        self.classroom.show_opened()
        self.canvas.setFocus()

    def _show_menu(self, at: QPoint) -> None:
        menus.context_menu(self, self.commands, self.session.selection.chosen).popup(at)

    def showEvent(self, event: QShowEvent) -> None:
        self.ring.listen()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.filing.watch.glance()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:  # from anywhere in the side panel
            self.canvas.setFocus()
        elif event.key() in ENTER_KEYS and isinstance(
            button := self.focusWidget(), QAbstractButton
        ):
            button.click()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        for path in paths[:1]:
            event.acceptProposedAction()
            on_data = self.panel.data.isVisible() and path.suffix.lower() in (".txt", ".dat")
            (self.sources.open if on_data else self.filing.open)(path)
        if len(paths) > 1:
            self.session.tell(f"A window holds one model, so only {paths[0].name} is opened.")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.finishing.emit()
        self.filing.watch.glance()
        is_busy = self.session.tasks.writes or self.session.edit_runner.slot.busy
        if not self._may_close and (self.session.document.modified or is_busy):
            event.ignore()
            self._confirm_close(self.close_without_asking)
            return
        self.canvas.cancel_gesture()  # while the workers can still follow it
        self.session.document.history.indexChanged.disconnect(self._follow_history)
        self.session.tasks.shut_down()
        self.session.preferences.remember_arrangement("geometry", self.saveGeometry())
        self.session.preferences.remember_arrangement("panel", self._splitter.saveState())
        self.open_windows.remove(self)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()


def _side_by_side(left: QWidget, right: QWidget, widths: list[int]) -> QSplitter:
    """The side whose width is given as 0 takes the rest."""
    splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setStretchFactor(widths.index(0), 1)
    splitter.setSizes([width or 1 for width in widths])
    return splitter
