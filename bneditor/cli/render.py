"""Write a figure, a lesson's slides, a web page or a worksheet."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bneditor import rendering
from bneditor.api import quiz
from bneditor.cli.files import load
from bneditor.cli.findings import add_findings, read_findings
from bneditor.cli.options import add_model_encoding
from bneditor.cli.quiz import add_quiz_options
from bneditor.errors import FileError, ModelError
from bneditor.model.diagram import Layer, Look
from bneditor.notation import Notation

_FINDINGS = {"evidence", "do", "likelihood", "saved_evidence", "focus"}
_OPTIONS = {
    "a figure": {*_FINDINGS, "paths_to", "step", "look", "hide"},
    "a web page": {*_FINDINGS, "clickable"},
    "slides": {"slides"},
    "a worksheet": {"quiz", "key", "seed", "kind", "about"},
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    add_model_encoding(parser)
    parser.add_argument("target", metavar="OUT", help="a .png, .svg, .pdf, .tex or .html file")
    add_findings(parser)
    parser.add_argument("--focus", metavar="X", help="show this node's sets (default: as saved)")
    parser.add_argument("--numbers", choices=[*map(str, Notation)], default=Notation.PERCENT)
    figure = parser.add_argument_group("for a figure")
    figure.add_argument("--paths-to", metavar="Y", help="light the first path from the focus")
    figure.add_argument("--step", type=int, metavar="N", help="draw this step of the lesson")
    figure.add_argument("--look", choices=[*map(str, Look)])
    layers = [layer.name.lower() for layer in Layer]
    figure.add_argument("--hide", action="append", choices=layers, help="repeatable")
    parser.add_argument_group("for a web page").add_argument(
        "--clickable", action="append", metavar="NODE", help="can be observed there; repeatable"
    )
    pdf = parser.add_argument_group("for a PDF")
    pdf.add_argument("--slides", action="store_true", help="the lesson, a slide for each key press")
    pdf.add_argument("--quiz", type=int, metavar="N", help="a worksheet of N questions")
    pdf.add_argument("--key", metavar="KEY", help="its answer key (default: OUT with -key added)")
    add_quiz_options(pdf)


def _product(options: Namespace) -> str:
    suffix = Path(options.target).suffix.lower()
    if suffix not in (*rendering.FIGURE_SUFFIXES, ".html", ".htm"):
        raise FileError(f"{options.target}: The name must end in .png, .svg, .pdf, .tex or .html.")
    product = "a figure" if suffix in rendering.FIGURE_SUFFIXES else "a web page"
    product = "slides" if options.slides else product if options.quiz is None else "a worksheet"
    for name in sorted(set().union(*_OPTIONS.values()) - _OPTIONS[product]):
        if (value := getattr(options, name)) is not None and value is not False and value != []:
            raise ModelError(f"--{name.replace('_', '-')} does not apply to {product}.")
    return product


def run(options: Namespace) -> None:
    product, target, numbers = _product(options), Path(options.target), options.numbers
    model, notes = load(options.model, options.model_encoding), []
    if product == "slides":
        notes = rendering.render_slides(model, target, notation=numbers)
    elif product == "a worksheet":
        seed = 1 if options.seed is None else options.seed
        made = quiz(model, options.quiz, seed, options.kind, options.about or (), numbers)
        key = options.key or target.with_stem(f"{target.stem}-key")
        rendering.render_worksheet(made, target, key)
        notes = [f"The answer key is in {key}.", *made.shortfall(options.quiz)]
    elif product == "a web page":
        seen, do, weights = read_findings(model, options, note_unused=False)
        notes = rendering.render_page(
            model,
            target,
            seen,
            do=do,
            likelihood=weights,
            focus=options.focus,
            clickable=options.clickable,
            notation=numbers,
        )
    else:
        seen, do, weights = read_findings(model, options, note_unused=options.step is None)
        rendering.render(
            model,
            target,
            seen,
            do=do,
            likelihood=weights,
            focus=options.focus,
            paths_to=options.paths_to,
            step=options.step,
            look=options.look,
            hide=options.hide or (),
            notation=numbers,
        )
    for note in notes:
        print(note, file=sys.stderr)
