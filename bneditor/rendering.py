"""Writing figures, slides, web pages and worksheets. Qt is loaded on first use, with no display."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bneditor.errors import Error, FileError, ModelError, listing
from bneditor.formats.disk import write_files, write_whole
from bneditor.formats.overwrite import check_not_input, is_same_file
from bneditor.inference.engine import Engine
from bneditor.model.diagram import Layer, Look, View
from bneditor.model.evidence import Named, resolve
from bneditor.model.lesson import Panel
from bneditor.model.snapshot import Model
from bneditor.notation import Notation
from bneditor.teaching.lookup import Coverage
from bneditor.teaching.playback import Projectionist, Setting, as_it_stands, setting
from bneditor.teaching.quiz.compose import Quiz

type FilePath = str | os.PathLike[str]
FIGURE_SUFFIXES = (".png", ".svg", ".pdf", ".tex")


def _check_output(model: Model, path: FilePath, allowed: Sequence[str]) -> str:
    """Return the suffix of `path`, which must be `allowed`. It must not be the model's file."""
    check_not_input(path, model.source_path)
    if (suffix := Path(path).suffix.lower()) not in allowed:
        raise FileError(f"{path}: The name must end in {' or '.join(allowed)}.")
    return suffix


def _placed(model: Model) -> Model:
    try:
        from bneditor.ui.canvas.shapes import placed
        from bneditor.ui.figures.headless import application
    except ImportError as error:
        raise Error(f"Qt cannot be loaded, so nothing can be drawn: {error}") from error
    application()
    return placed(model)


def render(
    model: Model,
    path: FilePath,
    evidence: Named | None = None,
    *,
    do: Named | None = None,
    likelihood: Mapping[str, Sequence[float]] | None = None,
    focus: str | None = None,
    paths_to: str | None = None,
    step: int | None = None,
    look: str | None = None,
    hide: Iterable[str] = (),
    notation: str = "percent",
) -> None:
    """Write a figure with its legend, as PNG, SVG, PDF or TikZ by the path's extension.

    It shows these findings alone, or else with `step` that step of the lesson, counted from 1.
    """
    suffix, network = _check_output(model, path, FIGURE_SUFFIXES), model.network
    findings, numbers = resolve(network, evidence, do, likelihood), Notation.named(notation)
    if not network:
        raise ModelError("The network has no nodes to draw.")
    if step is not None and not 1 <= step <= len(model.lesson):
        raise ModelError(f"There is no step {step}: the lesson has {len(model.lesson) or 'none'}.")
    if step is not None and (findings or focus or paths_to):
        raise ModelError("A step has its own findings and focus, so none can be given with it.")
    model = _placed(model)
    shown = Setting(
        replace(model, evidence=findings), replace(as_it_stands(model), evidence=findings)
    )
    if step is not None:
        shown = setting(model, step - 1)
    scene = shown.step
    if focus is not None:
        scene = replace(scene, focus=network.named(focus).id)
    if paths_to is not None:
        if scene.focus in (None, other := network.named(paths_to).id):
            raise ModelError(f'Paths to "{paths_to}" need another node as the focus.')
        scene = replace(scene, panel=Panel.PATHS, against=(other,))
    hidden = {Layer.named(name) for name in ([hide] if isinstance(hide, str) else hide)}
    scene = replace(scene, look=Look.named(look or scene.look), layers=scene.layers - hidden)
    frame = Projectionist(model, numbers).frame(shown._replace(step=scene))
    if frame.result is not None and step is None:
        frame.result.check_possible()

    from bneditor.ui.figures.formats import FORMATS
    from bneditor.ui.figures.still import Still

    write_whole(path, FORMATS[suffix].prepare(Still(frame, numbers).figure(), model.title)())


def render_slides(model: Model, path: FilePath, *, notation: str = "percent") -> list[str]:
    """Write the lesson as a PDF. Returns what is wrong with any broken figure in its captions."""
    _check_output(model, path, [".pdf"])
    if not model.lesson:
        raise ModelError("The model has no lesson to make slides of.")
    numbers = Notation.named(notation)
    frames = (projectionist := Projectionist(_placed(model), numbers)).lesson_frames()

    from bneditor.ui.figures import devices
    from bneditor.ui.figures.slides import slides

    write_whole(
        path, devices.finish(devices.pdf(slides(frames, numbers), model.title, model.author))
    )
    return projectionist.problems


def render_page(
    model: Model,
    path: FilePath,
    evidence: Named | None = None,
    *,
    do: Named | None = None,
    likelihood: Mapping[str, Sequence[float]] | None = None,
    focus: str | None = None,
    clickable: str | Iterable[str] | None = None,
    notation: str = "percent",
) -> list[str]:
    """Write an offline web page that carries the model but not its rows. Returns notes.

    Findings and a focus, if any are given, replace the saved ones as what the page starts with.
    """
    _check_output(model, path, [".html", ".htm"])
    network, numbers, notes = model.network, Notation.named(notation), []
    if not network:
        raise ModelError("The network has no nodes to draw.")
    findings = resolve(network, evidence, do, likelihood)
    view = model.view if focus is None else View(network.named(focus).id, model.view.look)
    shown = replace(_placed(model), evidence=findings or model.evidence, view=view)
    if findings:
        Engine(model, samples=1000).estimate(findings).check_possible()
    chosen = Coverage(shown).suggested() if clickable is None else network.ids(clickable)
    if clickable is None and len(chosen) < len(network):
        names = listing(network.names(chosen), 20) or "none"
        notes.append(f"Too many combinations for every node to be clickable. These are: {names}.")

    from bneditor.ui.figures.page import Answers, web_page

    write_whole(path, web_page(answers := Answers.of(shown, chosen, numbers, document=model)))
    return notes + answers.problems


def render_worksheet(quiz: Quiz, path: FilePath, key: FilePath) -> None:
    """Write a quiz and its answer key as two PDF files."""
    for each in (path, key):
        _check_output(quiz.model, each, [".pdf"])
    if is_same_file(path, key):
        raise FileError(f"{key}: The answer key needs a file of its own.")
    quiz = replace(quiz, model=_placed(quiz.model))

    from bneditor.ui.figures import devices
    from bneditor.ui.figures.worksheet import Papers, answer_key, worksheet

    papers = Papers.of(quiz)
    title = quiz.model.title
    questions = devices.finish(devices.pdf(worksheet(papers), title))
    answers = devices.finish(devices.pdf(answer_key(papers), title))
    write_files({Path(path): questions, Path(key): answers})
