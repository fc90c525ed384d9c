"""A quiz on paper: a worksheet, and its answer key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen

from bneditor.errors import listing
from bneditor.progress import Checkpoint, carry_on
from bneditor.teaching.playback import Frame, Projectionist
from bneditor.teaching.quiz.compose import Quiz
from bneditor.teaching.quiz.question import Picture, Question, bare_graph
from bneditor.teaching.report import Report
from bneditor.ui.canvas import legend
from bneditor.ui.figures.still import Drawing, Still
from bneditor.ui.figures.summary import ignore
from bneditor.ui.kit.text import BODY, LARGE, NAME, SMALL, TITLE
from bneditor.ui.panels.explain.blocks import BlockWriter
from bneditor.ui.panels.sheet.paging import Page, pages
from bneditor.ui.panels.sheet.view import Piece
from bneditor.ui.panels.sheet.writer import LEFT

_A4 = QSize(794, 1123)
_MARGIN = 52
_BOX = 12


class Papers(NamedTuple):
    quiz: Quiz
    graph: Frame
    tables: list[Report]
    solutions: list[Frame]

    @classmethod
    def of(cls, quiz: Quiz, stop: Checkpoint = carry_on) -> Papers:
        """All the working out, which needs no Qt."""
        projectionist = Projectionist(quiz.model, quiz.notation, stop)

        def frame(picture: Picture) -> Frame:
            worked = projectionist.frame(quiz.setting(picture))
            return replace(worked, marks=picture.marks)

        solutions = [frame(question.solved) for question in quiz.questions]
        return cls(quiz, frame(Picture(bare_graph())), quiz.tables(), solutions)


class _Paper(BlockWriter):
    def __init__(self, papers: Papers, kind: str) -> None:
        self.graph = Still(papers.graph, papers.quiz.notation, fonts=LARGE)
        width = _A4.width() - 2 * _MARGIN + LEFT
        super().__init__(self.graph.session, width, ignore, ignore)
        model = papers.quiz.model
        self._footer = f"{kind} · seed {papers.quiz.seed}"
        self.text(": ".join(filter(None, [model.title, kind])), self.colors.text, TITLE, 2)
        if model.author:
            self.text(model.author, self.colors.muted, most=1)
        if papers.quiz.is_piece:
            self.text("The questions are about this piece of the network alone.", self.colors.muted)

    def picture(self, still: Still, tallest: float, largest: float) -> None:
        zoom = min(tallest / still.view.height(), self.width / still.view.width(), largest)
        room = QRectF(LEFT, self.section.height, self.width, still.view.height() * zoom)
        key = legend.Rows(legend.entries(still.session), SMALL, self.width)

        def paint(painter: QPainter, hot: bool) -> None:
            still.paint_graph(painter, room, zoom)
            key.paint(painter, room.bottomLeft(), self.colors)

        self.section.pieces.append(Piece(None, room.adjusted(0, 0, 0, key.height), paint, str))
        self.space(room.height() + key.height + 6)

    def question(self, number: int, question: Question) -> None:
        self.space(12)
        self.text(f"{number}. {question.text}", self.colors.text, NAME, 12)
        self.section.pieces[-1].leads = True

    def boxes(self, labels: Sequence[str]) -> None:
        x = LEFT + 18.0
        for label in labels:
            lines = BODY.wrap(label, self.width - 50, 4)
            width, height = _BOX + 8 + max(map(BODY.width, lines)), len(lines) * BODY.line_height
            if x > LEFT + 18 and x + width > self.right:
                x = LEFT + 18
                self.section.height = max(p.rect.bottom() for p in self.section.pieces) + 6
            rect = QRectF(x, self.section.height, width, height)
            paint = partial(self._paint_box, rect, lines)
            self.section.pieces.append(Piece(label, rect, paint, str, leads=True))
            x += width + 26
        self.section.pieces[-1].leads = False
        self.section.height = max(piece.rect.bottom() for piece in self.section.pieces) + 8

    def _paint_box(
        self, rect: QRectF, lines: tuple[str, ...], painter: QPainter, hot: bool
    ) -> None:
        painter.setPen(QPen(self.colors.text, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(rect.left(), rect.top() + 2, _BOX, _BOX))
        BODY.use(painter, self.colors.text)
        BODY.draw_lines(painter, rect.left() + _BOX + 8, rect.center().y(), lines)

    def beside(self, reports: Sequence[Report]) -> None:
        """Tables next to each other, each kept whole if a page can hold it."""
        width = self.width // len(reports) + LEFT - 12 * (len(reports) > 1)
        columns = []
        for report in reports:
            writer = BlockWriter(self.session, width, ignore, ignore)
            for block in report.blocks:
                writer.block(block)
            columns.append(pages(writer.finish(), _A4.height() - 3 * _MARGIN))
        for depth in range(max(map(len, columns))):
            row = [column[depth] if depth < len(column) else Page([], 0, 0) for column in columns]
            rect = QRectF(LEFT, self.section.height, self.width, max(page.height for page in row))
            self.section.pieces.append(Piece(None, rect, partial(_paint_row, row, rect), str))
            self.space(rect.height() + 12)

    def sheets(self) -> Iterator[Drawing]:
        found = pages(self.finish(), _A4.height() - 2 * _MARGIN - 10)

        def paint(number: int, page: Page, painter: QPainter) -> None:
            SMALL.use(painter, self.colors.muted)
            footer = f"{self._footer} · page {number} of {len(found)}"
            SMALL.draw(painter, _A4.width() / 2, _A4.height() - _MARGIN + 12, footer, 0.5)
            painter.translate(_MARGIN - LEFT, _MARGIN)
            page.paint(painter)

        return (Drawing(_A4, partial(paint, *each)) for each in enumerate(found, 1))


def _paint_row(row: Sequence[Page], rect: QRectF, painter: QPainter, hot: bool) -> None:
    for index, page in enumerate(row):
        painter.save()
        painter.translate(index * rect.width() / len(row), rect.top())
        page.paint(painter)
        painter.restore()


def _labelled(question: Question, indexes: Sequence[int]) -> list[str]:
    return [f"({i + 1}) " * bool(question.graphs) + question.choices[i] for i in indexes]


def worksheet(papers: Papers) -> Iterator[Drawing]:
    paper, network = _Paper(papers, "Worksheet"), papers.quiz.model.network
    paper.space(8)
    paper.text("Name: " + "_" * 40, paper.colors.text, BODY)
    paper.picture(paper.graph, 380, 0.75)
    narrow = all(len(node.parents) + len(node.states) <= 4 for node in network)
    for start in range(0, len(papers.tables), across := 2 if narrow else 1):
        paper.beside([*papers.tables, Report()][start : start + across])
    for number, question in enumerate(papers.quiz.questions, 1):
        paper.question(number, question)
        paper.boxes(_labelled(question, range(len(question.choices))))
    return paper.sheets()


def answer_key(papers: Papers) -> Iterator[Drawing]:
    paper = _Paper(papers, "Answer key")
    for index, question in enumerate(papers.quiz.questions):
        paper.question(index + 1, question)
        answer = listing(_labelled(question, sorted(question.correct)))
        for text, color, type_ in (
            (answer, paper.colors.accent, NAME),
            (question.explanation, paper.colors.text, BODY),
            (f"The point: {question.tests}.", paper.colors.muted, SMALL),
        ):
            paper.text(text, color, type_, 20)
            paper.section.pieces[-1].leads = True
        paper.picture(Still(papers.solutions[index], papers.quiz.notation, fonts=LARGE), 270, 0.55)
    return paper.sheets()
