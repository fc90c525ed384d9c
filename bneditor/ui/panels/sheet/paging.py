"""Cutting a section into pages, between its pieces and never through one."""

from typing import NamedTuple

from PySide6.QtGui import QPainter

from bneditor.ui.panels.sheet.view import Piece, Section


class Page(NamedTuple):
    pieces: list[Piece]
    top: float  # in the section that it was cut from
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def sections(self) -> list[Section]:
        return [Section(height=-self.top), Section(self.pieces, self.bottom)]

    def paint(self, painter: QPainter) -> None:
        painter.translate(0, -self.top)
        for piece in self.pieces:
            piece.paint(painter, False)
        painter.translate(0, self.top)


def pages(section: Section, height: float) -> list[Page]:
    """At least one. Only a run of pieces that cannot be parted makes a page too tall."""
    runs: list[Page] = []
    for piece in section.pieces:
        top, bottom = piece.rect.top(), piece.rect.bottom()
        if runs and (top < runs[-1].bottom - 0.5 or runs[-1].pieces[-1].leads):
            runs[-1].pieces.append(piece)
            runs[-1] = runs[-1]._replace(bottom=max(bottom, runs[-1].bottom))
        else:
            runs.append(Page([piece], top, bottom))
    found = [Page([], 0, 0)]
    for run in runs:
        if found[-1].pieces and run.bottom - found[-1].top > height:
            found.append(Page([], run.top - 4, run.top))
        found[-1].pieces.extend(run.pieces)
        found[-1] = found[-1]._replace(bottom=run.bottom)
    return found
