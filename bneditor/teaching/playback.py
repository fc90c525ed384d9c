"""What each step of a lesson shows, the same on the projector, on a slide and on a web page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from bneditor.editing.copying import joined_part
from bneditor.errors import Error, located
from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.inference.result import Result
from bneditor.model.diagram import Layer
from bneditor.model.evidence import Evidence
from bneditor.model.lesson import Panel, Step
from bneditor.model.snapshot import Model
from bneditor.notation import Notation
from bneditor.progress import Checkpoint, carry_on
from bneditor.teaching.captions import mask_caption, wording
from bneditor.teaching.case import Case
from bneditor.teaching.catalogue import explain, lacks_nodes, topic_of
from bneditor.teaching.report import Marks, Report, Text, Tone, tagged

_MOST_STAGES = 40  # of one step, as slides


class Setting(NamedTuple):
    """A step, ready to be shown."""

    model: Model  # with the step's evidence
    step: Step
    previous: Evidence | None = None  # what the bars are compared with


def as_it_stands(model: Model) -> Step:
    """The scene that a file opens with."""
    return Step(evidence=model.evidence, focus=model.view.focus, look=model.view.look)


def held_back(step: Step) -> Step:
    """The findings and the tables alone, without anything that is worked out from them."""
    panel = step.panel if step.panel in (Panel.NONE, Panel.TABLE) else Panel.LIVE
    return replace(step, layers=frozenset(), panel=panel)


def question_marks(step: Step) -> Marks | None:
    """The two sides of a question whose explanation is not shown."""
    if not step.against or topic_of(step.panel):
        return None
    return Marks(tagged(step.asked, "from") | tagged(step.against, "to"))


def setting(model: Model, index: int, revealed: bool = True, whole: bool = False) -> Setting:
    """Unless it is to stay `whole`, the network is cut down to what is joined to the view."""
    step = model.lesson[index]
    shown = replace(model, evidence=step.evidence, lesson=(replace(step, caption="", answer=""),))
    if step.view and not whole:
        shown = joined_part(shown, step.view)
    step = replace(shown.lesson[0], caption=step.caption, answer=step.answer)
    nodes = shown.network.nodes
    earlier = (
        {node: finding for node, finding in each.evidence.items() if node in nodes}
        for each in reversed(model.lesson[:index])
    )
    previous = next((each for each in earlier if each != step.evidence), None)
    if lacks_nodes(step):
        step = replace(step, panel=Panel.LIVE, against=())
    return Setting(shown, held_back(step) if step.answer and not revealed else step, previous)


@dataclass(frozen=True, slots=True)
class Frame:
    """One picture with everything worked out, so that drawing it takes no inference."""

    setting: Setting
    result: Result | None = None
    before: Result | None = None
    report: Report | None = None
    marks: Marks | None = None
    caption: str = ""
    answer: str = ""
    number: int = 0  # of its step, from 1
    held_back: bool = False
    masked_caption: str = ""  # for when a reader has changed the evidence


class Projectionist:
    """Works frames out, keeping its engines from one to the next."""

    def __init__(
        self, model: Model, notation: Notation = Notation.PERCENT, stop: Checkpoint = carry_on
    ) -> None:
        self._model = model
        self._notation = notation
        self._stop = stop
        self._inquiry = Inquiry(Engine(model), stop)
        self._part_engine = Engine(Model())
        self._data_error = ""
        self.problems: list[str] = []

    def frame(self, shown: Setting) -> Frame:
        model, step, previous = shown
        inquiry = self._inquiry
        if model.network is not inquiry.network:
            self._part_engine.update(model)
            inquiry = Inquiry(self._part_engine, self._stop)
        result = before = report = None
        if Layer.BARS in step.layers:
            result = inquiry.engine.estimate(step.evidence, self._stop)
            before = None if previous is None else inquiry.engine.estimate(previous, self._stop)
        if topic := topic_of(step.panel):
            first, second = topic.sides(step.asked, step.against)
            case = Case(
                inquiry,
                step.evidence,
                first,
                second,
                step.state,
                step.stage,
                previous,
                self._notation,
                data=model.data,
                aggregates=model.aggregates,
            )
            try:
                report = explain(topic, case)
            except Error as error:
                message = str(error)
                if step.shows_data:  # the cause may quote the data, so only the author is told
                    self._data_error, message = message, "The data for this step are not available."
                report = Report([Text(message, Tone.PROBLEM)])
        return Frame(
            shown, result, before, report, report.marks if report else question_marks(step)
        )

    def _step_frames(self, index: int) -> Iterator[Frame]:
        """What a clicker walks through: the question, the answer, and an explanation's stages."""
        step = self._model.lesson[index]
        caption, answer, problems = wording(self._inquiry, step, self._notation)
        self.problems += [f"Step {index + 1}: {problem}" for problem in problems]

        masked_caption = mask_caption(self._inquiry, step, self._notation)

        def worded(shown: Setting) -> Frame:
            self._stop()
            return replace(
                self.frame(shown),
                caption=caption,
                masked_caption=masked_caption,
                answer=answer,
                number=index + 1,
            )

        if step.answer:
            yield replace(worded(setting(self._model, index, revealed=False)), held_back=True)
        shown = setting(self._model, index)
        self._data_error = ""
        yield (first := worded(shown))
        if self._data_error:
            self.problems.append(f"Step {index + 1}: {self._data_error}")
        stages = range(step.stage + 1, first.report.steps if first.report else 0)
        for stage in [*stages[:-1][:_MOST_STAGES], *stages[-1:]]:
            yield worded(shown._replace(step=replace(shown.step, stage=stage)))

    def lesson_frames(self) -> list[Frame]:
        frames: list[Frame] = []
        for index in range(len(self._model.lesson)):
            with located(f"Step {index + 1}"):
                frames += self._step_frames(index)
        return frames
