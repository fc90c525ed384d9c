"""The bundled lessons say what the books say, and every step can be read from the back."""

import re

import pytest

import bneditor
from bneditor.bundled import LESSONS
from bneditor.formats import native
from bneditor.inference.inquiry import Inquiry
from bneditor.model import references
from bneditor.notation import Notation
from bneditor.teaching.captions import probability, wording
from tests.networks import brute_force
from tests.ui.legibility import faults, painted_text

# Published or worked by hand, to as many digits as are given.
FIGURES = {
    "Seaside and hips": ".34 .62 .9",
    "Three building blocks": ".282 .73 .35 .48 .375 .4444",
    "Equivalent graphs": ".31 .774194 .086957",
    "Cascade": ".0166 .574 .95",
    "Common parent": ".0594 .5103 .99",
    "A fork's child does not block": ".7286 .8122",
    "Explaining away": ".01 .3539 .0149 .2341 .0148",
    "Two coins and their sum": ".5 .25 .000000",
    "The Markov blanket": ".484786 .001 .5578",
    "Naive Bayes": ".7941 .9340",
    "The dentist": ".2 .6 .8710",
    "Reading a table": ".123 .877 .43325",
    "The burglar alarm": ".00513 .28417",
    "Seeing and doing": ".78 .825714 .931034 .866667 .730038 .6875 .8325 .7789",
    "Continuous variables": ".260",
    "Half-truths": ".8333 .9 .3",
}
PHRASES = {
    "Seaside and hips": [
        *("31 of 50", "85 of 250", "50 who are old, 45", "27 of 30", "40 of 200", "4 of 20"),
        *("needs 7 numbers", "5 are enough", "Still 34.0%", "Now it gives 62.0%"),
    ],
    "Equivalent graphs": ["is 24/31", "is 2/23", "6 numbers, not 5"],
    "Continuous variables": [
        *("are 2, 2.24 and 2.83", "was 8.5", "falls to 5.5", "narrows to 2.65", "from 1 to 0.5"),
        *("from 50 to 63.3", "back to 50", "the mean of 38"),
    ],
    "Naive Bayes": ["2,047 numbers", "Only 21"],
    "The burglar alarm": ["gave 10 numbers", "taken 31"],
    "Seeing and doing": ["350 who had treatment A, open surgery, 273", "289 did well"],
}


def told(title):
    model = bneditor.load(LESSONS[title])
    inquiry = Inquiry(bneditor.Engine(model))
    return [wording(inquiry, step, Notation.PERCENT) for step in model.lesson]


@pytest.mark.parametrize("title", FIGURES)
def test_the_captions_hold_the_right_answers(title):
    model = bneditor.load(LESSONS[title])
    inquiry = Inquiry(bneditor.Engine(model))
    values = [
        probability(inquiry, reference, step.evidence)
        for step in model.lesson
        for reference in map(references.parse, references.sources(step.caption + step.answer))
        if reference.calls[0].function == "p"
    ]
    for figure in FIGURES[title].split():
        slack = 0.51 * 10.0 ** -max(len(figure) - 1, 3)
        assert any(abs(value - float(figure)) <= slack for value in values), figure
    text = " ".join(f"{each.caption} {each.answer}" for each in told(title))
    assert [phrase for phrase in PHRASES.get(title, []) if phrase not in text] == []


def test_the_six_verdicts():
    answers = " ".join(each.answer for each in told("Three building blocks"))
    yes, no = ("Yes", "d-connected"), ("No", "d-separated")
    assert re.findall(r"(Yes|No), they are ([\w-]+)", answers) == [yes, no, yes, no, no, yes]


@pytest.mark.parametrize("title", LESSONS)
def test_the_file_is_as_the_editor_writes_it_and_no_percentage_is_typed(title):
    model = bneditor.load(LESSONS[title])
    assert model.title == title and native.write(model) == LESSONS[title].read_bytes()
    assert not [problem for each in told(title) for problem in each.problems]
    prose = " ".join(
        references.substitute(s.caption + s.answer, lambda _: "") for s in model.lesson
    )
    assert not re.search(r"\d%|\d\.\d", re.sub("0.25, 25%|at 10.5", "", prose))


@pytest.mark.parametrize("title", LESSONS)
def test_every_step_plays_and_is_legible(ui, title):
    ui.command(f"Lesson: {title}")
    texts, steps = told(title), ui.model.lesson
    for size, least in (((1024, 768), 18), ((1280, 720), 18), ((1920, 1080), 27)):
        stage, seen = ui.present(size=size), set()
        for index, held_back, _ in stage.play():
            seen.add((index, held_back))
            assert faults(stage.window, least) == [], (size, index)
            shown = "".join(each.text for each in painted_text(stage.window)).replace(" ", "")
            caption, answer = (text.replace(" ", "") for text in texts[index][:2])
            assert caption in shown and (answer in shown) == (not answer or not held_back)
            model = stage.model
            assert model.evidence == steps[index].evidence
            hidden = held_back or "bars" not in steps[index].layers
            if continuous := [name for name in model.names if not model.states(name)]:
                assert all((stage.item(name).face.plot is None) == hidden for name in continuous)
                continue
            _, expected = brute_force(model, model.findings, model.interventions, model.likelihoods)
            for name in model.names:
                assert stage.posterior(name) == (None if hidden else pytest.approx(expected[name]))
        assert seen == {
            (i, held) for i, step in enumerate(steps) for held in (False, bool(step.answer))
        }
        stage.window.close()
        ui.activate()
