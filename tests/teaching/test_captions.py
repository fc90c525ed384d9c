import random
from dataclasses import replace

import networkx as nx
import pytest

import bneditor
from bneditor.editing import nodes, states, steps
from bneditor.formats import native
from bneditor.inference.inquiry import Inquiry
from bneditor.model import references
from bneditor.model.diagram import Layer, Look
from bneditor.model.evidence import resolve
from bneditor.model.lesson import Panel, Step
from bneditor.notation import Notation
from bneditor.teaching.captions import offers, probability, wording
from bneditor.teaching.catalogue import TOPICS
from bneditor.teaching.playback import Projectionist
from tests.networks import K, binary, joint_with, node_id, random_findings, random_model

AWKWARD = ['sea, "old"', "a|b", "(0,5]", "x=y", "{P(A=T)}", "evidence", "do", "2*3", "\\", "雨 b"]


def worded(model, caption, evidence=None):
    step = Step(caption, evidence=resolve(model.network, evidence))
    return wording(Inquiry(bneditor.Engine(model)), step, Notation.PERCENT)


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("It is {P(C=T)}.", "It is 35.4%."),
        ("{ p( C = T | A = T , B = F ) }", "60.0%"),
        (
            "{P(C=T | evidence)} {P(C=T | evidence, B=F)} {P(C=T | evidence, A=F, B=F)}",
            "81.0% 60.0% 10.0%",
        ),
        ("{P(A=T | do(C=T))} {P(A=T | C=T):precise}", "20.0% 0.457627"),
        ("{P(A=T, B=T):decimal} {P(A=T) * P(B=T):fraction}", "0.140 7/50"),
        ("{P(A=T, A=F)} {P(A=F | evidence)} {P(A=T | do(A=T))}", "0% 0% 100%"),
        ("{1000 * P(C=T)} {10 * P(C=T)}", "354 3.54"),
        (
            "{dsep(A, B)} {dsep(A, B | C)} {dsep(A, B | do(C=T))}",
            "d-separated d-connected d-separated",
        ),
        ("{parameters} {joint} {parameters(A)} {joint(C)} {name(Z)}", "7 15 6 7 Z"),
        (
            "{A, B} {{P(C=T)}} {parameters of it} { {P(A=T)} }",
            "{A, B} {P(C=T)} {parameters of it} { 20.0% }",
        ),
    ],
)
def test_figures(caption, expected):
    assert worded(binary(f"{K}; Z=.5"), caption, {"A": "T"}) == (expected, "", [])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("P(c=T)", 'no node "c". Did you mean "C"'),
        ("P(C=yes)", 'no state "yes"'),
        ("P(C)", "needs a state"),
        ("P(C=T", 'Expected ")" but found the end'),
        ("P(C=T | A=T, A=F)", "two findings"),
        ("P(A=T | B=T, C=F)", "impossible"),
        ("P(C=T):hex", 'no form "hex"'),
        ("1-P(A=T)", "Only a plain number"),
        ("1,000 * P(A=T)", "Only a plain number"),
        ("9 * P(A=T):decimal", "takes a form"),
        ("dsep(A, B | B)", "both asked about and given"),
        ("dsep(A)", "two nodes"),
        ("dsep(A, A)", "different nodes"),
        ("P(A=T) * parameters", "Only probabilities"),
        ("1.2.3 * P(A=T)", "must be a number"),
        ('P("A\\q"=T)', "backslash"),
    ],
)
def test_a_broken_reference_shows_no_number_and_names_its_cause(source, cause):
    caption, _, [problem] = worded(binary("A=.2; B=.7; C|B=1,.5"), f"So {{{source}}}.")
    assert caption == "So [?]." and cause in problem


def test_a_missing_brace_is_reported():
    assert worded(binary(K), "It is {P(A=T) now").problems == [
        "{P(A=T)…: The closing } is missing."
    ]


def test_joint_and_conditional_figures_match_brute_force():
    checked = 0
    for seed in range(80):
        model, rng = random_model(seed, most_nodes=6, zeros=0.15), random.Random(seed)
        found = random_findings(model, rng)
        full = joint_with(model, **found)
        if full.sum():
            events = {n: rng.choice(model.states(n)) for n in rng.choices(model.names, k=2)}
            cell = [
                model.states(n).index(events[n]) if n in events else slice(None)
                for n in model.names
            ]
            source = f"P({', '.join(map('='.join, events.items()))} | evidence)"
            evidence = resolve(model.network, *found.values())
            value = probability(Inquiry(bneditor.Engine(model)), references.parse(source), evidence)
            assert value == pytest.approx(full[tuple(cell)].sum() / full.sum(), abs=1e-12)
            checked += 1
    assert checked > 50


def test_verdicts_match_networkx():
    for seed in range(40):
        model, rng = random_model(seed), random.Random(seed)
        if len(model.names) >= 4:
            x, y, *given = rng.sample(model.names, 4)
            separated = nx.is_d_separator(bneditor.to_networkx(model), x, y, set(given))
            caption = worded(model, f"{{dsep({x}, {y} | {', '.join(given)})}}").caption
            assert caption == ("d-separated" if separated else "d-connected")


def test_no_text_makes_the_parser_fail_in_any_other_way():
    rng, model = random.Random(0), binary(K)
    pieces = [*'{}{}()(),|=*:" \\', "P(", "{P(", "{dsep(", "A", "T", "do", "evidence", "joint", "9"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 14)))
        caption, _, problems = worded(model, text)
        assert caption.count("[?]") + len(references.unclosed(text)) == len(problems)
        assert references.renamed(text, "absent", "other") == text


def lesson_model():
    model = binary(f"{K}; D|C=.8,.1")
    a, b, c, d = model.network.nodes
    step = Step(
        "{P(C=T | A=T, do(B=F))} and {dsep(A, B | C)}",
        "A is {P(A=T | evidence)}",
        resolve(model.network, {"C": "T"}, {"D": "F"}, {"B": [1, 3]}),
        a,
        Panel.NUMBERS,
        (d,),
        (b,),
        1,
        2,
        frozenset([Layer.BARS]),
        Look.CIRCLES,
        (a, c),
    )
    return replace(model, author="Ada", lesson=(step, Step()))


def words(model):
    return wording(Inquiry(bneditor.Engine(model)), model.lesson[0], Notation.PERCENT)


@pytest.mark.parametrize("name", AWKWARD)
def test_figures_survive_any_rename_and_a_save(name):
    model = start = lesson_model()
    for node in "AC":
        model = states.rename_state(model, node_id(model, node), 0, name)
    for node, suffix in zip("ABC", ("", "2", "3"), strict=True):
        model = nodes.rename_node(model, node_id(model, node), name + suffix)
    assert native.read(native.write(model)) == model
    assert words(model) == words(start) and words(start).caption == "60.0% and d-connected"
    inquiry = Inquiry(bneditor.Engine(model))
    for offer in offers(model.network, model.lesson[0]):
        assert not wording(
            inquiry, replace(model.lesson[0], caption=offer), Notation.PERCENT
        ).problems


def test_steps_follow_reordered_and_removed_states():
    start = lesson_model()
    model = states.move_state(states.move_state(start, 2, 0, 1), 0, 0, 1)
    shown = replace(model, evidence=model.lesson[0].evidence)
    assert (shown.findings, model.lesson[0].state) == ({"C": "T"}, 0)
    assert words(model) == words(start)
    model = states.remove_state(model, 2, 1)
    assert 2 not in model.lesson[0].evidence and words(model).answer == "A is [?]"


@pytest.mark.parametrize("gone", ["A", "B", "C", "D", "ABCD"])
def test_steps_survive_deletions_and_still_play(gone):
    model = lesson_model()
    model = nodes.remove_nodes(model, model.network.ids(list(gone)))
    step = model.lesson[0]
    assert {*step.evidence, *step.asked, *step.against, *step.view} <= model.network.nodes.keys()
    assert native.write(native.read(native.write(model))) == native.write(model)
    frames = (projectionist := Projectionist(model)).lesson_frames()
    assert [frame.number for frame in frames] == [1, 1, 2]
    assert frames[1].answer == "A is [?]" and ("[?]" in frames[1].caption) == (gone != "D")
    assert projectionist.problems


def test_a_held_back_frame_gives_nothing_away():
    asked, revealed, _ = Projectionist(lesson_model()).lesson_frames()
    assert asked.held_back and (asked.result, asked.report) == (None, None)
    assert revealed.result.possible and revealed.report.blocks


def test_limits_of_a_lesson():
    with pytest.raises(bneditor.TooLargeError, match=r"Step 3: .* 5,000 characters"):
        steps.insert_step(lesson_model(), 2, Step("x" * 5001))
    with pytest.raises(bneditor.TooLargeError, match="1,001 steps"):
        steps.with_steps(lesson_model(), [Step()] * 1001)


def test_every_topic_can_be_a_steps_panel():
    assert set(Panel) - {Panel.NONE, Panel.LIVE, Panel.TABLE, Panel.COUNTS, Panel.FIT} == set(
        TOPICS
    )
