"""Measuring and drawing text. Users' text always goes through here as plain text."""

import functools
import html
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QStaticText,
    QTextLayout,
    QTextOption,
)

from bneditor.direction import left_to_right

_UNMARK = {0x2028: " ", 0x200B: None, 0x2060: None}


def _static_text(text: str, scale: float) -> QStaticText:
    """It keeps its shaped glyphs while it is drawn in one font and at one scale."""
    static = QStaticText(left_to_right(text))
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static


class Typesetter(QPainter):
    """A painter that is handed each line of text whole, to set in a font of its own."""

    def set_line(self, text: str, type_: Type, anchor: QPointF, align: float) -> None:
        """`anchor` is on the baseline, and `align` is as for `Type.draw`."""
        raise NotImplementedError


class Type:
    """A size and weight of the system's font, in scene units."""

    def __init__(self, pixels: int, bold: bool = False) -> None:
        self.pixels = pixels
        self.bold = bold
        self.line_height = round(pixels * 1.27)
        self.width = functools.lru_cache(maxsize=20_000)(self._width)
        self.elide = functools.lru_cache(maxsize=20_000)(self._elide)
        self._glyphs = functools.lru_cache(maxsize=5_000)(_static_text)
        self.wrap = functools.lru_cache(maxsize=20_000)(self._wrap)

    @functools.cached_property
    def font(self) -> QFont:
        font = QFont()
        font.setPixelSize(self.pixels)
        font.setWeight(QFont.Weight.DemiBold if self.bold else QFont.Weight.Normal)
        # Hinted widths do not scale with the zoom, so text would overflow its card.
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        return font

    @functools.cached_property
    def _metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font)

    @functools.cached_property
    def _rise(self) -> float:
        """From the middle of a line's capitals to its top."""
        return self._metrics.ascent() - self._metrics.capHeight() / 2

    def _width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def _elide(self, text: str, width: float) -> str:
        """Shorten in the middle: related names tend to differ at their ends."""
        if self.width(text) <= width + 0.5:
            return text
        return self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)

    def clip(self, text: str, width: float) -> str:
        return self._metrics.elidedText(
            text, Qt.TextElideMode.ElideRight, width + self.width("…")
        ).removesuffix("…")

    def _wrap(self, text: str, width: float, most: int = 1000) -> tuple[str, ...]:
        if "\n" not in text and self.width(text) <= width + 0.5:
            return (text,)
        if " " not in text:  # a lone NAME_LIKE_THIS has nowhere else to break
            text = text.replace("_", "_\u200b")
        text = text.replace("\n", "\u2028").replace(" d-", " d-\u2060")  # as in d-separated
        layout = QTextLayout(text, self.font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        starts: list[int] = []
        while len(starts) < most and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            starts.append(2 * line.textStart())
        layout.endLayout()
        units = text.encode("utf-16-le", "replace")  # Qt counts in these
        lines = [
            units[start:end].decode("utf-16-le", "replace").translate(_UNMARK).rstrip()
            for start, end in zip(starts, [*starts[1:], None], strict=True)
        ]
        return (*lines[:-1], self.elide(lines[-1], width))

    def use(self, painter: QPainter, color: QColor) -> None:
        painter.setFont(self.font)
        painter.setPen(color)

    def draw(self, painter: QPainter, x: float, middle: float, text: str, align: float = 0) -> None:
        """Draw one line after `use`. `align` is 0 to start at x, 0.5 to centre, 1 to end there."""
        if isinstance(painter, Typesetter):
            painter.set_line(
                left_to_right(text), self, QPointF(x, middle + self._metrics.capHeight() / 2), align
            )
            return
        left = x - align * self.width(text) if align else x
        glyphs = self._glyphs(text, painter.worldTransform().m11())
        painter.drawStaticText(QPointF(left, middle - self._rise), glyphs)

    def draw_lines(
        self, painter: QPainter, x: float, middle: float, lines: tuple[str, ...], align: float = 0
    ) -> None:
        first = middle - (len(lines) - 1) * self.line_height / 2
        for index, line in enumerate(lines):
            self.draw(painter, x, first + index * self.line_height, line, align)


BODY = Type(13)
SMALL = Type(12)
TAG = Type(11, bold=True)
NAME = Type(14, bold=True)
TITLE = Type(18, bold=True)


class Lettering(NamedTuple):
    body: Type = BODY
    small: Type = SMALL
    tag: Type = TAG
    name: Type = NAME
    title: Type = TITLE
    large: bool = False

    @classmethod
    def even(cls, pixels: int) -> Lettering:
        """For the back of the room, where there is no small print."""
        plain, bold = Type(pixels), Type(pixels, bold=True)
        return cls(plain, plain, bold, bold, Type(round(pixels * 1.2), bold=True), large=True)


NORMAL = Lettering()
LARGE = Lettering.even(18)


def draw_pill(
    painter: QPainter, rect: QRectF, text: str, type_: Type, fill: QColor, color: QColor
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    type_.use(painter, color)
    centre = rect.center()
    type_.draw(painter, centre.x(), centre.y(), text, 0.5)


def tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup, so say that they do and escape it."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def shortened(text: str, most: int = 60) -> str:
    return f"{text[: most // 2]}…{text[-most // 2 :]}" if len(text) > most else text


def menu_text(text: str, most: int = 60) -> str:
    """Menus and buttons take & for a keyboard accelerator."""
    return shortened(text, most).replace("&", "&&")


_NARROWER = (SMALL, Type(10), Type(9))


def draw_number(painter: QPainter, right: float, middle: float, text: str, room: float) -> None:
    """Draw in the body type, which must be in use, or smaller: a number is never shortened."""
    if BODY.width(text) <= room - 2:
        BODY.draw(painter, right, middle, text, 1)
        return
    type_ = next((each for each in _NARROWER if each.width(text) <= room - 2), _NARROWER[-1])
    painter.setFont(type_.font)
    type_.draw(painter, right, middle, text, 1)
    painter.setFont(BODY.font)
