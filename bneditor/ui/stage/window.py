"""The stage: a caption over the graph and its panel, with a legend below."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QEvent, QMargins, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QScreen,
)
from PySide6.QtWidgets import QWidget

from bneditor.ui.canvas.hits import NodeHit
from bneditor.ui.canvas.shapes import Part, Spot
from bneditor.ui.figures import layout
from bneditor.ui.figures.layout import Band, Regions
from bneditor.ui.kit.text import LARGE
from bneditor.ui.stage.board import Board
from bneditor.ui.stage.cover import Cover
from bneditor.ui.stage.programme import Binding, Programme
from bneditor.ui.stage.screen import Screen

_BUTTON = 32
_FRAME = QMargins(8, 40, 8, 8)  # for the title bar
_MODIFIER_KEYS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class Stage(QWidget):
    closed = Signal()

    def __init__(self, programme: Programme, title: str) -> None:
        super().__init__()
        self.programme = programme
        programme.setParent(self)
        self.session = session = programme.session
        self.canvas = Screen(session)
        self.canvas.setParent(self)
        self.canvas.can_slide = programme.takes_findings
        self.board = Board(session, programme.write)
        self.board.setParent(self)
        self.cover = Cover(self, session.colors)
        self._laid_out: object = None
        self._band = Band("", "", QSizeF(self.size()))
        self._regions = Regions(QRectF(), QRectF(), QRectF(), QRectF())
        own, its = [*self._own_bindings()], [*programme.bindings()]
        self._bindings = [*its, *own]  # the first to fit acts
        self._listed = [each.listed for each in (*own[:2], *its, *own[2:]) if each.listed]
        self.setWindowTitle(title)
        self.setAccessibleName("Presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(480, 340)
        self.canvas.clicked.connect(self._click)
        session.states_requested.connect(self.canvas.state_list.offer)
        self.board.pointed.connect(programme.point_at)
        programme.turned.connect(self._turn)
        programme.changed.connect(self._follow)
        # Last, so that an explanation about nodes that are gone has been dropped by then.
        session.changed.connect(programme.changed)
        session.marks_changed.connect(self.update)
        programme.start()

    def open_on(self, screen: QScreen, full: bool) -> None:
        self.setScreen(screen)
        self.setWindowState(Qt.WindowState.WindowNoState)
        self.setGeometry(screen.geometry() if full else screen.availableGeometry() - _FRAME)
        (self.showFullScreen if full else self.show)()
        self.windowHandle().installEventFilter(self.cover)
        self.activateWindow()
        self.setFocus()

    def _next_screen(self) -> None:
        screens = QGuiApplication.screens()
        if screens[1:]:
            screen = screens[(screens.index(self.screen()) + 1) % len(screens)]
            self.session.preferences.set_display(screen.name())
            self.open_on(screen, self.isFullScreen())

    def _own_bindings(self) -> Iterator[Binding]:
        advance, cover = self.programme.advance, self.cover
        onward = "PgDown Right Down Space Return Enter"
        yield Binding(onward, partial(advance, 1), ("Page Down, →, Space", "Reveal, or go on"))
        yield Binding(
            "PgUp Left Up Backspace",
            partial(advance, -1),
            ("Page Up, ←", "Go back, or back to the script"),
        )
        yield Binding("M", self.board.turn_page, ("M", "More of the panel"))
        yield Binding(
            "0 Ctrl+0 F", self._fit, ("Wheel, F", "Zoom; fit the step, or the whole network")
        )
        yield Binding("S", cover.toggle_spotlight, ("S", "Spotlight"))
        # Clickers send a full stop or a B for their blank button.
        blank = ("B, W", "Blank the screen, black or white")
        yield Binding("B .", partial(cover.show_blank, Qt.GlobalColor.black), blank)
        yield Binding("W ,", partial(cover.show_blank, Qt.GlobalColor.white))
        yield Binding("D", self._next_screen, ("D", "Move to the next display"))
        yield Binding("F11", self._toggle_full, ("F11", "Full screen, or a window"))
        yield Binding("F1 ? Shift+?", self._list_keys)
        yield Binding("Esc Ctrl+W", self.close, ("Esc", "Leave; the model is as it was"))

    def _click(self, hit: NodeHit, keys: Qt.KeyboardModifier) -> None:
        """A click on no legible state acts as one on the node's name, and lists the states."""
        if hit.spot.part not in (Part.UNLABELLED, Part.MORE_STATES):
            self.programme.click(hit, keys)
            return
        self.programme.click(NodeHit(hit.node, Spot(Part.NAME)), keys)
        if self.programme.takes_findings and not keys & Qt.KeyboardModifier.ShiftModifier:
            self.canvas.state_list.offer(hit.node, hit.spot.state)

    def _fit(self) -> None:
        wanted = self.programme.view
        at_rest = self.canvas.keep_fitted and self.canvas.view == wanted
        self.canvas.fit_to(() if at_rest else wanted)

    def _toggle_full(self) -> None:
        self.open_on(self.screen(), not self.isFullScreen())

    def _list_keys(self) -> None:
        self.cover.show_keys(self._listed)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            self.press(event)  # Tab too, which Qt would keep for moving between widgets
            return True
        return super().event(event)

    def press(self, event: QKeyEvent) -> None:
        if event.key() in _MODIFIER_KEYS:
            return
        was_listing_states = self.canvas.state_list.isVisible()
        self.canvas.state_list.hide()
        if was_listing_states and event.key() == Qt.Key.Key_Escape:
            return
        if self.cover.hides_stage:
            self.cover.lift()
            return
        name = QKeySequence(event.keyCombination()).toString().replace("Num+", "")
        for binding in self._bindings:
            if name in binding.keys.split():
                binding.run()
                return

    def _turn(self) -> None:
        self.board.page, self._laid_out = 0, None
        self.canvas.fit_to(self.programme.view)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.cover.setGeometry(self.rect())
        self._follow()

    def _follow(self) -> None:
        programme, unit = self.programme, layout.unit(QSizeF(self.size()))
        if self._laid_out != (wanted := (self.size(), programme.words, self.session.look)):
            self._laid_out, size = wanted, QSizeF(self.size()) / unit
            self._band = Band(*programme.words, size)
            steady = layout.steady_height((Band(*w, size) for w in programme.all_words), size)
            height, view = max(steady, self._band.height), self.canvas.view_rect
            self._regions = regions = Regions.of(size, height, view, programme.panel_share)
            self.canvas.largest_fit = unit * layout.LARGEST_ZOOM
            self.board.zoom = unit * layout.PANEL_ZOOM
            self.canvas.setGeometry(_in_pixels(regions.graph, unit))
            self.board.setGeometry(_in_pixels(regions.panel, unit))
            self.board.setVisible(bool(programme.panel_share))
            if self.canvas.keep_fitted:
                self.canvas.refit()
        caption, answer = programme.words
        self.setAccessibleDescription(f"{caption} {'' if programme.held_back else answer}".strip())
        if programme.panel_share:
            self.board.rebuild()
        self.update(_in_pixels(self._regions.band, unit))
        self.update(_in_pixels(self._regions.foot, unit))

    def controls(self) -> list[tuple[QRectF, str, Callable[[], object] | None]]:
        """For a lecturer with only a mouse, at the right end of the foot."""
        advance, foot = self.programme.advance, self._regions.foot
        wanted: list[tuple[str, Callable[[], object] | None]] = [
            ("×", self.close),
            ("?", self._list_keys),
        ]
        if place := self.programme.place:
            wanted += [("▸", partial(advance, 1)), (place, None), ("◂", partial(advance, -1))]
        right, placed = foot.right() - 6, []
        for text, run in wanted:
            width = _BUTTON if run else LARGE.body.width(text) + 4
            right -= width
            placed.append((QRectF(right, foot.top(), width, foot.height()), text, run))
        return placed

    def _control_at(self, event: QMouseEvent) -> Callable[[], object] | None:
        at = event.position() / layout.unit(QSizeF(self.size()))
        return next((run for rect, _, run in self.controls() if rect.contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape = Qt.CursorShape.PointingHandCursor if self._control_at(event) else None
        self.setCursor(shape or Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (run := self._control_at(event)):
            run()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, controls, unit = (
            self.session.colors,
            self.controls(),
            layout.unit(QSizeF(self.size())),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(unit, unit)
            kept_free = self._regions.foot.right() - controls[-1][0].left() - layout.SIDE
            self._regions.paint(painter, self.session, kept_free)
            self._band.paint(painter, colors, self.programme.held_back)
            LARGE.body.use(painter, colors.muted)
            for rect, text, _ in controls:
                LARGE.body.draw(painter, rect.center().x(), rect.center().y(), text, 0.5)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.programme.changed.disconnect(self._follow)
        self.programme.stop()
        self.closed.emit()


def _in_pixels(rect: QRectF, unit: float) -> QRect:
    return QRectF(rect.topLeft() * unit, rect.size() * unit).toRect()
