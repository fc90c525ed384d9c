"""Taking a quiz."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from bneditor.errors import counted, listing
from bneditor.model.dag import NodeId
from bneditor.teaching.quiz.compose import Quiz
from bneditor.teaching.quiz.question import Kind, Picture, Question
from bneditor.teaching.report import Marks, tagged
from bneditor.ui.canvas.hits import NodeHit
from bneditor.ui.figures import summary
from bneditor.ui.figures.layout import PANEL_FONTS
from bneditor.ui.panels.explain.blocks import BlockWriter
from bneditor.ui.panels.sheet.view import Piece, Section
from bneditor.ui.stage.board import Contents
from bneditor.ui.stage.programme import Binding, Programme, Words
from bneditor.ui.state.preferences import Preferences

_KEYS = "1234567890-"  # a blanket can have eleven candidates


class Examination(Programme):
    def __init__(self, preferences: Preferences, quiz: Quiz) -> None:
        super().__init__(preferences)
        self.quiz = quiz
        self.index = 0  # one past the last question is the score
        self.given: dict[int, frozenset[int] | None] = {}  # None where the answer was just shown
        self._picked: frozenset[int] = frozenset()
        self._stops: list[tuple[int | None, Callable[[], object]]] = []  # a choice, and its act
        self._cursor: int | None = None  # the stop that the keyboard is on
        self._table_of: NodeId | None = None
        self._picture: Picture | None = None

    @property
    def question(self) -> Question | None:
        return self.quiz.questions[self.index] if self.index < len(self.quiz.questions) else None

    @property
    def score(self) -> int:
        return sum(given == self.quiz.questions[i].correct for i, given in self.given.items())

    @property
    def all_words(self) -> Sequence[Words]:
        return [Words(question.text) for question in self.quiz.questions]

    @property
    def words(self) -> Words:
        if self.question:
            return Words(self.question.text)
        return Words(f"{self.score} of {counted(len(self.quiz.questions), 'question')} right.")

    @property
    def place(self) -> str:
        return f"{self.index + 1} / {len(self.quiz.questions)}" if self.question else "End"

    def start(self) -> None:
        self._go(0)

    def _go(self, index: int) -> None:
        self.index = max(0, min(index, len(self.quiz.questions)))
        self._picked, self._table_of, self._cursor = frozenset(), None, None
        self.point_at(None)
        self.turned.emit()

    def advance(self, by: int) -> None:
        """An open question is answered first, so that a clicker can predict and then reveal."""
        if by > 0 and self.question and self.index not in self.given:
            self._answer(self._picked or None)
        else:
            self._go(self.index + by)

    def _answer(self, chosen: frozenset[int] | None) -> None:
        self.given[self.index] = chosen
        self._go(self.index)

    def choose(self, choice: int) -> None:
        question = self.question
        if question is None or self.index in self.given or choice >= len(question.choices):
            return
        if question.kind is Kind.BLANKET:
            self._picked ^= {choice}
            self.point_at(None)
            self.changed.emit()
        else:
            self._answer(frozenset([choice]))

    def click(self, hit: NodeHit, keys: Qt.KeyboardModifier) -> None:
        question, name = self.question, self.session.model.network[hit.node].name
        if question and question.kind is Kind.BLANKET and name in question.choices:
            self.choose(question.choices.index(name))
        elif question and question.kind is Kind.DIRECTION:
            self._table_of = None if self._table_of == hit.node else hit.node
            self.changed.emit()

    def _nodes(self, question: Question, choices: frozenset[int]) -> list[NodeId]:
        return self.quiz.model.network.ids(question.choices[index] for index in sorted(choices))

    def point_at(self, piece: Piece | None) -> None:
        self._draw(piece.key if piece and isinstance(piece.key, int) else None)

    def _draw(self, choice: int | None) -> None:
        """Where the choices are graphs, the one that is pointed at is drawn."""
        question = self.question or self.quiz.questions[-1]
        picture = question.solved if self.index in self.given else question.asked
        if self.question is None:
            picture = Picture(replace(picture.step, evidence={}))
        elif choice is not None and choice < len(question.graphs):
            picture = question.graphs[choice]
        if picture != self._picture:
            self._picture, shown = picture, self.quiz.setting(picture)
            self._enter(shown.model)
            self.session.take_up(shown.step, shown.previous)
            self.session.beliefs.tick_from(shown.previous)
            self.session.changed.emit()
        marks = picture.marks or Marks()
        if self.question and question.kind is Kind.BLANKET:
            mine = self._nodes(question, self.given.get(self.index, self._picked) or frozenset())
            tag = "not in it" if self.index in self.given else "chosen"
            marks = replace(marks, tags={**tagged(mine, tag), **marks.tags})
        self.session.show_marks(marks)

    def write(self, width: float) -> Contents:
        writer = BlockWriter(
            self.session, round(width) - 8, summary.ignore, summary.ignore, PANEL_FONTS
        )
        writer.space(10)
        self._stops = []
        if self.question is None:
            self._write_score(writer)
        elif self.index in self.given:
            self._write_solution(writer, self.question)
        else:
            self._write_choices(writer, self.question)
        if self._table_of is not None:
            writer.space(8)
            for block in self.quiz.table(self._table_of, self.session.model.evidence).blocks:
                writer.block(block)
        return Contents(Section(), writer.finish())

    def _button(self, writer: BlockWriter, question: Question, choice: int, lit: bool) -> None:
        fill = writer.colors.wide_bar if lit else writer.colors.control
        text = f"{_KEYS[choice]}   {question.choices[choice]}"
        self._stop(writer, text, fill, partial(self.choose, choice), choice)
        writer.section.pieces[-1].key = choice
        writer.space(-4)

    def _stop(
        self,
        writer: BlockWriter,
        text: str,
        fill: QColor,
        act: Callable[[], object],
        choice: int | None = None,
    ) -> None:
        writer.callout("▸ " * (self._cursor == len(self._stops)) + text, fill, act)
        self._stops.append((choice, act))

    def _move(self, by: int) -> None:
        if self._stops:
            at = min(by, 0) if self._cursor is None else self._cursor + by
            self._cursor = at % len(self._stops)
            self._draw(self._stops[self._cursor][0])
            self.changed.emit()

    def _press(self, checks: bool) -> None:
        """Among a blanket's candidates, Space ticks one and Enter `checks` them."""
        question = self.question
        ticking = question and question.kind is Kind.BLANKET
        if self._cursor is None or self.index in self.given or (checks and ticking):
            self.advance(1)
        else:
            self._stops[self._cursor][1]()

    def _write_choices(self, writer: BlockWriter, question: Question) -> None:
        colors = writer.colors
        if question.kind is Kind.BLANKET:
            writer.text("Click each of them, and then Check.", colors.muted)
            writer.callout("Check (Enter)", colors.accent_soft, partial(self.advance, 1))
        for choice in range(len(question.choices)):
            self._button(writer, question, choice, choice in self._picked)
        writer.space(8)
        if question.graphs:
            writer.text("Point at a change, or press ↓, to see it.", colors.muted)
        elif question.kind is Kind.DIRECTION and self._table_of is None:
            writer.text("Click a node to see its table.", colors.muted)
        if self.quiz.is_piece:
            writer.text("This is a piece of the network, taken by itself.", colors.muted)

    def _write_solution(self, writer: BlockWriter, question: Question) -> None:
        colors, given = writer.colors, self.given[self.index]
        right = given == question.correct
        opening = (
            "The answer:"
            if given is None
            else "You are right."
            if right
            else "Not quite. The answer:"
        )
        fill = colors.accent_soft if right else colors.error_soft if given else colors.control
        writer.callout(f"{opening} {listing(question.answer)}.", fill)
        if question.kind is Kind.BLANKET and given is not None:
            for what, choices in (
                ("Missed", question.correct - given),
                ("Not in it", given - question.correct),
            ):
                if names := [question.choices[index] for index in sorted(choices)]:
                    writer.text(f"{what}: {listing(names)}.", colors.error, most=30)
        for sentence in question.explanation.split("\n"):
            writer.text(sentence, colors.text, most=30)
        for choice in range(len(question.graphs)):
            self._button(writer, question, choice, choice in question.correct)
        writer.space(4)
        writer.callout("Next (Enter)", colors.control, partial(self.advance, 1))

    def _write_score(self, writer: BlockWriter) -> None:
        missed = [
            (index, question)
            for index, question in enumerate(self.quiz.questions)
            if self.given.get(index) != question.correct
        ]
        writer.text("To look at again:" if missed else "Every one is right.", writer.colors.text)
        for index, question in missed:
            text = f"{index + 1}. {question.tests[0].upper()}{question.tests[1:]}"
            self._stop(writer, text, writer.colors.control, partial(self._go, index))
        writer.text(f"Seed {self.quiz.seed}. Esc leaves the quiz.", writer.colors.muted)

    def bindings(self) -> Iterator[Binding]:
        for choice, key in enumerate(_KEYS):
            listed = None if choice else ("1, 2, 3…", "Choose an answer")
            yield Binding(key, partial(self.choose, choice), listed)
        yield Binding("Down Tab", partial(self._move, 1), ("↑, ↓, Tab", "Point at an answer"))
        yield Binding("Up Backtab Shift+Backtab Shift+Tab", partial(self._move, -1))
        yield Binding("Space", partial(self._press, False), ("Space, Enter", "Choose that one"))
        yield Binding("Return Enter", partial(self._press, True))
        yield Binding("Home", partial(self._go, 0))
