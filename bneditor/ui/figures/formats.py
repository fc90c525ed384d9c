"""The formats that a figure can be written in."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QFontInfo

from bneditor.ui.figures import devices, tikz
from bneditor.ui.figures.recording import record
from bneditor.ui.figures.still import Drawing
from bneditor.ui.figures.svg import svg
from bneditor.ui.kit.text import BODY


class Format(NamedTuple):
    """`prepare` paints, on the main thread. What it returns makes the file, on any thread."""

    name: str
    media_type: str
    prepare: Callable[[Drawing, str], Callable[[], bytes]]  # from the drawing and its title


def _png(drawing: Drawing, title: str) -> Callable[[], bytes]:
    return partial(devices.png, devices.image(drawing))


def _svg(drawing: Drawing, title: str) -> Callable[[], bytes]:
    return partial(svg, record(drawing), drawing.size, title, QFontInfo(BODY.font).family())


def _pdf(drawing: Drawing, title: str) -> Callable[[], bytes]:
    return partial(bytes, devices.finish(devices.pdf([drawing], title)))


def _tikz(drawing: Drawing, title: str) -> Callable[[], bytes]:
    return partial(tikz.document, tikz.settable(record(drawing)), drawing.size)


FORMATS = {
    ".png": Format("PNG", "image/png", _png),
    ".svg": Format("SVG", "image/svg+xml", _svg),
    ".pdf": Format("PDF", "application/pdf", _pdf),
    ".tex": Format("TikZ", "text/x-tex", _tikz),
}
