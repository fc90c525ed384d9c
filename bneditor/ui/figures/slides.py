"""A lesson as slides: one for each press of the clicker."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QPainter

from bneditor.notation import Notation
from bneditor.teaching.playback import Frame
from bneditor.ui.figures import layout, summary
from bneditor.ui.figures.layout import Band, Regions
from bneditor.ui.figures.still import Drawing, Still
from bneditor.ui.kit.text import LARGE
from bneditor.ui.kit.theme import LIGHT, PROJECTED
from bneditor.ui.panels.sheet.paging import pages

_SIZE = QSize(1280, 720)
_SCREEN = QSizeF(_SIZE)
# A slide has no second page, so its panel is set smaller until it fits.
_SHRINKING = (1, 0.9, 0.8, 0.7, 0.6)


def slides(frames: Sequence[Frame], notation: Notation) -> Iterator[Drawing]:
    bands = [Band(frame.caption, frame.answer, _SCREEN) for frame in frames]
    steady = layout.steady_height(bands, _SCREEN)
    steps = tuple(frame.setting.step for frame in frames)
    for frame, band in zip(frames, bands, strict=True):
        still = Still(frame, notation, PROJECTED[LIGHT], LARGE)
        share = layout.panel_share(frame.setting.step.panel, steps)
        regions = Regions.of(_SCREEN, max(steady, band.height), still.view, share)
        place = f"{frame.number} / {frames[-1].number}"
        yield Drawing(_SIZE, partial(_paint, frame, still, band, regions, place))


def _paint(
    frame: Frame, still: Still, band: Band, regions: Regions, place: str, painter: QPainter
) -> None:
    colors, foot = still.session.colors, regions.foot
    regions.paint(painter, still.session, LARGE.body.width(place) + layout.SIDE)
    band.paint(painter, colors, frame.held_back)
    LARGE.body.use(painter, colors.muted)
    LARGE.body.draw(painter, foot.right() - layout.SIDE, foot.center().y(), place, 1)
    still.paint_graph(painter, regions.graph - layout.GRAPH_MARGINS, layout.LARGEST_ZOOM)
    if regions.panel.width():
        _paint_panel(frame, still, regions, painter)


def _paint_panel(frame: Frame, still: Still, regions: Regions, painter: QPainter) -> None:
    session, small = still.session, layout.PANEL_FONTS.small
    for share in _SHRINKING:
        room = regions.panel.size() / (zoom := layout.PANEL_ZOOM * share)
        section = (
            summary.explanation(session, room.width(), frame.report)
            if frame.report
            else summary.situation(session, room.width())
        )
        first, *rest = pages(section, room.height() - small.line_height)
        if not rest:
            break
    painter.translate(regions.panel.topLeft())
    painter.scale(zoom, zoom)
    first.paint(painter)
    if rest:
        small.use(painter, session.colors.muted)
        small.draw(painter, room.width() / 2, room.height() - 8, "and more, in the editor", 0.5)
