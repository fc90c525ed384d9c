import shutil
import string
import subprocess
from dataclasses import replace
from unicodedata import normalize
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage, QPainter, QTextLayout
from PySide6.QtSvg import QSvgRenderer

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.cli.main import main
from bneditor.direction import left_to_right
from bneditor.model.diagram import Diagram, Note
from bneditor.model.evidence import resolve
from bneditor.model.lesson import Step
from bneditor.ui.kit.theme import PAPER
from tests.networks import binary

pytestmark = pytest.mark.usefixtures("application")
ASIA = bneditor.load(EXAMPLES["Asia"])
FINDINGS = {"Smoker": "yes", "TB or cancer": "yes"}
# P(tuberculosis) and P(lung cancer) with those findings, and the marks that they bring.
EXPECTED = ["9.5%", "91.4%", "co-parent", "focus", "d-connected", "d-separated", "open path"]
NAMES = [
    *(string.punctuation[start : start + 8] for start in range(0, 32, 8)),
    *(
        "</script><b>",
        r"\end{document}",
        r"\input{x}%",
        "Größe 雨",
        "é ñ Č ø Ω",
        "שלום 🌧",
        "?` !` --",
    ),
]


def awkward():
    builder = bneditor.Builder("<Title> & \\")
    for index, name in enumerate(NAMES):
        builder.add(name, [name, "]", "^^5c"], NAMES[index - 1 : index])
    model = builder.build()
    return replace(model, diagram=Diagram(notes={0: Note("a\x01\tb\n\n# $ \ud800", (0.0, -200.0))}))


def pages(path):
    return [
        " ".join(normalize("NFKC", page.extract_text()).split()) for page in PdfReader(path).pages
    ]


def svg_texts(path):
    return [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def test_every_format_has_the_numbers_highlights_and_legend(tmp_path):
    for suffix in ("png", "svg", "PDF", "tex"):
        bneditor.render(ASIA, tmp_path / f"a.{suffix}", FINDINGS, focus="Tuberculosis")
    [page], tex = pages(tmp_path / "a.PDF"), (tmp_path / "a.tex").read_text()
    for text in EXPECTED:
        assert text in svg_texts(tmp_path / "a.svg") and text in page
        assert text in tex.replace("\\%", "%").replace("-{}", "-").replace("\\ ", " ")
    picture = QImage(str(tmp_path / "a.png"))
    for color in (PAPER.connected, PAPER.blanket, PAPER.observed):
        assert (pixels(picture) == color.getRgb()[2::-1]).all(axis=-1).sum() > 2000
    drawn = QImage(picture.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    assert (np.abs(pixels(drawn) - pixels(picture)).max(axis=-1) > 90).mean() < 0.02


def test_options_of_a_figure(tmp_path):
    path = tmp_path / "a.svg"
    bneditor.render(
        ASIA, path, focus="Tuberculosis", paths_to="Smoker", hide="bars", look="circles"
    )
    assert {"collider: blocks", "blocked path"} <= set(texts := svg_texts(path))
    assert not any("%" in text for text in texts)
    bneditor.render(ASIA, path, do={"Lung cancer": "yes"}, notation="fraction")
    assert {"cut by do", "1/2"} <= set(svg_texts(path))
    bneditor.render(bneditor.load(LESSONS["Seaside and hips"]), path, step=2)
    assert "62.0%" in (texts := svg_texts(path)) and "Old B" not in texts


def test_names_stay_text_in_svg(tmp_path):
    bneditor.render(awkward(), tmp_path / "a.svg")
    assert set(NAMES) <= set(svg_texts(tmp_path / "a.svg"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("look", ["cards", "circles"])
def test_tikz_compiles_whatever_the_names_hold(tmp_path, look):
    model = awkward()
    bneditor.render(model, tmp_path / "a.tex", {NAMES[1]: "]"}, focus=NAMES[4], look=look)
    command = [
        "pdflatex",
        "-no-shell-escape",
        "-halt-on-error",
        "-interaction=nonstopmode",
        "a.tex",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Missing character" not in (tmp_path / "a.log").read_text(errors="replace")
    [page] = pages(tmp_path / "a.pdf")
    assert "document" in page and "script" in page


def test_a_figure_too_large_for_latex_is_refused(tmp_path):
    builder = bneditor.Builder()
    for index in range(200):
        builder.add(f"N{index}", [*"abcdefghij"], position=(index % 20 * 250, index // 20 * 300))
    with pytest.raises(bneditor.TooLargeError, match="Export it as PDF"):
        bneditor.render(builder.build(), tmp_path / "a.tex")


def test_formulas_keep_their_order_round_right_to_left_names():
    def lefts(line, words):
        layout = QTextLayout(line := left_to_right(line))
        layout.beginLayout()
        row = layout.createLine()
        layout.endLayout()
        return [row.cursorToX(line.index(word) + 1)[0] for word in words]

    rain, mud, late = words = ["גשם", "בוץ", "איחור"]
    for line in (
        f"{rain} → {mud} ← {late}",
        f"P({rain} | {mud}) = {late}",
        f"{rain} and {mud} or {late}",
    ):
        assert lefts(line, words) == sorted(lefts(line, words))
    assert lefts(prose := " ".join(words), words) == sorted(lefts(prose, words), reverse=True)


def test_slides_ask_and_then_reveal(tmp_path):
    assert bneditor.render_slides(bneditor.load(LESSONS["Cascade"]), tmp_path / "s.pdf") == []
    slides = pages(tmp_path / "s.pdf")
    assert len(slides) == 7  # five steps, two of them with an answer
    assert "predict" in slides[1] and "%" not in slides[1]
    assert "It rises to 57.4%" in slides[2] and "2 / 5" in slides[2]
    assert "The chain at House fire blocks it" in slides[6]


def test_a_worksheet_has_no_answers_and_its_key_has_all(tmp_path, capsys):
    sheet = tmp_path / "w.pdf"
    assert main(["render", str(EXAMPLES["Asia"]), str(sheet), "--quiz", "8", "--seed", "4"]) == 0
    asked, key = ("".join("".join(pages(p)).split()) for p in (sheet, tmp_path / "w-key.pdf"))
    for question in bneditor.quiz(ASIA, 8, 4).questions:
        text, why = ("".join(each.split()) for each in (question.text, question.explanation))
        assert text in asked and text in key and why in key and why not in asked
    assert "P(Lungcancer|Smoker)" in asked and "w-key.pdf" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.jpg", "must end in .png"),
        ("none/a.png", "folder does not exist"),
        ("a.png --focus Smokr", 'Did you mean "Smoker"'),
        ("a.png -e Tuberculosis=yes --likelihood TB_or_cancer=0,1", "impossible"),
        ("a.html -e Tuberculosis=yes -e TB_or_cancer=no", "impossible"),
        ("a.png --step 1", "the lesson has none"),
        ("a.pdf --slides", "no lesson"),
        ("a.png --quiz 3", "must end in .pdf"),
        ("a.pdf --quiz 3 --key a.pdf", "a file of its own"),
        ("a.png --clickable Smoker", "--clickable does not apply to a figure"),
    ],
)
def test_refusals_name_their_cause_and_write_nothing(
    arguments, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    words = [word.replace("_", " ") for word in arguments.split()]
    assert main(["render", str(EXAMPLES["Asia"]), *words]) == 1
    assert cause in capsys.readouterr().err and not any(tmp_path.iterdir())


@pytest.mark.parametrize(("write", "name"), [("render_slides", "s.pdf"), ("render_page", "p.html")])
def test_a_step_that_cannot_be_worked_out_is_named(write, name, tmp_path, monkeypatch):
    model = binary("A=.5; B|A=.9,.1")
    model = replace(model, lesson=(Step(), Step(evidence=resolve(model.network, {"B": "T"}))))
    estimate = bneditor.Engine.estimate

    def refusing(engine, evidence, *rest):
        if evidence:
            raise bneditor.TooLargeError("The network is too dense.")
        return estimate(engine, evidence, *rest)

    monkeypatch.setattr(bneditor.Engine, "estimate", refusing)
    with pytest.raises(bneditor.TooLargeError, match=r"^Step 2: The network is too dense\.$"):
        getattr(bneditor, write)(model, tmp_path / name)
    assert not any(tmp_path.iterdir())
