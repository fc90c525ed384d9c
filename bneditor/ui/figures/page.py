"""One offline web page. Python has worked everything out; its script only looks answers up."""

import base64
import hashlib
import html
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QRectF

from bneditor.bundled import RESOURCES
from bneditor.direction import left_to_right
from bneditor.formats import native
from bneditor.formats.page import MODEL_ID, as_script_text
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.evidence import Intervention, Likelihood, describe
from bneditor.model.lesson import Step
from bneditor.model.snapshot import Model
from bneditor.notation import Notation
from bneditor.progress import Checkpoint, carry_on
from bneditor.teaching.caveats import describe_assumptions
from bneditor.teaching.lookup import Coverage, Tabulator
from bneditor.teaching.plain import as_text
from bneditor.teaching.playback import Frame, Projectionist, Setting, as_it_stands
from bneditor.teaching.redaction import prepare_for_page
from bneditor.teaching.report import Block, Grid, Heading, Marks, Report, Text, Tone
from bneditor.ui.canvas import routing
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.canvas.shapes import Card
from bneditor.ui.figures.still import Still
from bneditor.ui.figures.svg import path_data
from bneditor.ui.kit.text import LARGE

_EXPLORE = "Now explore: tap a state to observe it, and a name to see its d-separated nodes."


class Answers(NamedTuple):
    model: Model
    frames: list[Frame]
    tabulator: Tabulator
    tables: dict[str, object]
    problems: list[str]
    document: Model  # what opening the page in the editor gives back

    @classmethod
    def of(
        cls,
        model: Model,
        clickable: Collection[NodeId],
        notation: Notation,
        stop: Checkpoint = carry_on,
        document: Model | None = None,
    ) -> Answers:
        """All the working out, which needs no Qt. The page carries `document`, or else `model`."""
        model = model.without_case()
        tabulator = Tabulator(Coverage(model), clickable, notation, stop)
        projectionist = Projectionist(model, notation, stop)
        last = Frame(Setting(model, as_it_stands(model)), caption=_EXPLORE * bool(model.lesson))
        frames = [*projectionist.lesson_frames(), last]
        document = prepare_for_page(document or model, stop)
        problems = projectionist.problems
        if caveats := _describe_page_assumptions(model):
            model = replace(model, description=" ".join([model.description, *caveats]).strip())
            problems = [*problems, *caveats]
        return cls(model, frames, tabulator, tabulator.tables(), problems, document)


def _describe_page_assumptions(model: Model) -> list[str]:
    network = model.network
    scenes = [{}, model.evidence, *(step.evidence for step in model.lesson)]
    return describe_assumptions(network, ((network.nodes, scene) for scene in scenes), "This page")


def web_page(answers: Answers) -> bytes:
    model, tabulator = answers.model, answers.tabulator
    bare = Frame(Setting(replace(model, evidence={}), Step(layers=frozenset())))
    sketch = _Sketch(Still(bare, Notation.PERCENT, fonts=LARGE), tabulator)
    data = {
        **answers.tables,
        **sketch.drawing(),
        "steps": len(model.lesson),
        "frames": [sketch.frame(frame) for frame in answers.frames],
    }
    style, script, template = (
        (RESOURCES / "page" / f"page.{suffix}").read_text(encoding="utf-8")
        for suffix in ("css", "js", "html")
    )
    text = Template(template).substitute(
        title=html.escape(model.title or "Bayesian network"),
        author=html.escape(model.author),
        description=html.escape(model.description),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        model_id=MODEL_ID,
        model=as_script_text(native.write(answers.document).decode()),
        data=as_script_text(json.dumps(data, separators=(",", ":"))),
    )
    return text.encode(errors="replace")


def _box(rect: QRectF) -> list[float]:
    return [round(side, 1) for side in (rect.x(), rect.y(), rect.width(), rect.height())]


class _Sketch:
    """The scene's geometry, and the frames, with nodes known by their places."""

    def __init__(self, still: Still, tabulator: Tabulator) -> None:
        self._still = still
        self._scene = still.scene
        self._network = still.session.model.network
        self._tabulator = tabulator
        self._place = tabulator.place

    def drawing(self) -> dict[str, object]:
        notes = self._still.session.model.diagram.notes
        return {
            "nodes": [self._node(node) for node in self._network.nodes],
            "arrows": [
                [*self._places(arrow), path_data(item.path()), path_data(item.head.path()), tip]
                for arrow, item in self._scene.arrows.items()
                for tip in [[round(value, 1) for value in item.route.at(0.8)]]
            ],
            "notes": [
                {"text": notes[key].text, "box": _box(scene_rect(item))}
                for key, item in self._scene.notes.items()
            ],
        }

    def _node(self, node: NodeId) -> dict[str, object]:
        item, found = self._scene.nodes[node], self._network[node]
        card = item.outline
        return {
            "name": found.name,
            "states": self._tabulator.labels(node),
            "continuous": found.continuous,
            "box": _box(scene_rect(item)),
            "histogram": isinstance(card, Card) and card.histogram,
            "tagSide": card.side if isinstance(card, Card) else 0,
            "focusable": node in self._tabulator.focusable,
        }

    def frame(self, frame: Frame) -> dict[str, object]:
        (model, step, previous), report = frame.setting, frame.report or Report()
        nodes = model.network.nodes
        hiding = len(nodes) < len(self._network)
        return {
            "number": frame.number,
            "caption": frame.caption,
            "maskedCaption": frame.masked_caption or frame.caption,
            "answer": "" if frame.held_back else frame.answer,
            "heldBack": frame.held_back,
            "start": self._tabulator.start(step.evidence),
            "previous": None if previous is None else self._tabulator.start(previous),
            "findings": {
                self._place[node]: {
                    "text": left_to_right(describe(nodes[node], finding)),
                    "state": finding.state if finding.value is None else -1,
                    "kind": {Intervention: "do", Likelihood: "soft"}.get(type(finding), "seen"),
                }
                for node, finding in step.evidence.items()
            },
            "focus": None if step.focus is None else self._place[step.focus],
            "layers": sorted(step.layers),
            "shown": self._places(nodes) if hiding else None,
            "view": _box(self._scene.view_rect(step.view)),
            "report": [each for block in report.blocks if (each := self._block(block))],
            "marks": self._marks(frame.marks) if frame.marks else None,
        }

    def _block(self, block: Block) -> Mapping[str, object] | None:
        if isinstance(block, Grid):
            header = [
                f"{block.over}: {text}" if block.over and at >= block.labels else text
                for at, text in enumerate(block.header)
            ]
            rows = [header, *block.rows]
            return {"rows": rows, "marked": sorted(block.marked), "lit": sorted(block.lit)}
        verdict = isinstance(block, Text) and block.tone is Tone.VERDICT
        kind = "heading" if isinstance(block, Heading) else "verdict" if verdict else "plain"
        lines = as_text(Report([block]), self._network).splitlines()
        return (
            {"text": "\n".join(left_to_right(line.strip()) for line in lines), "kind": kind}
            if lines
            else None
        )

    def _marks(self, marks: Marks) -> dict[str, object]:
        def pairs(arrows: Iterable[Arrow]) -> list[list[int]]:
            return sorted(map(self._places, arrows))

        def line(link: Arrow) -> str:
            a, b = (self._scene.nodes[node] for node in link)
            ends = ((a.x(), a.y()), a.outline, (b.x(), b.y()), b.outline)
            start, _, end = routing.route(*ends)
            return "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*start, *end)

        tags = {self._place[node]: tag for node, tag in marks.tags.items()}
        return {
            "tags": tags | ({self._place[marks.ball[1]]: "● ball"} if marks.ball else {}),
            **{name: pairs(getattr(marks, name)) for name in ("lit", "blocked", "dashed")},
            "headless": bool(marks.headless),
            "links": "".join(map(line, marks.links)),
            "key": dict(marks.key),
        }

    def _places(self, nodes: Iterable[NodeId]) -> list[int]:
        return [self._place[node] for node in nodes]
