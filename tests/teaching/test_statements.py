"""What the explanations claim: unequal digits, rival causes, and open paths."""

import random
import re
from fractions import Fraction

import networkx as nx
import pytest

import bneditor
from bneditor import Builder
from bneditor.bundled import EXAMPLES
from bneditor.inference.inquiry import Inquiry
from bneditor.model.evidence import resolve
from bneditor.notation import Notation, format_pair, format_value_pair
from bneditor.teaching.case import Case
from bneditor.teaching.catalogue import TOPICS, explain
from bneditor.teaching.report import Grid, Item, Span
from bneditor.teaching.topics.explaining_away import explained_away_text, explaining_away
from tests.networks import binary, brute_force, random_evidence, random_model
from tests.shared import BNLEARN


def build_case(model, findings=None, first=(), second=(), notation=Notation.PERCENT):
    """The last finding is the latest change."""
    network = model.network
    evidence = resolve(network, findings or {})
    previous = dict(list(evidence.items())[:-1])
    inquiry = Inquiry(bneditor.Engine(model))
    sides = network.ids(first), network.ids(second)
    return Case(inquiry, evidence, *sides, previous=previous, notation=notation)


def get_blocks(topic, case, block_type):
    return [block for block in explain(TOPICS[topic], case).blocks if isinstance(block, block_type)]


def parse_shown(text):
    number = Fraction(text.lstrip("≈<>").removesuffix("%"))
    return number / 100 if text.endswith("%") else number


@pytest.mark.parametrize("notation", Notation)
def test_unequal_probabilities_are_shown_in_their_true_order(notation):
    rng = random.Random(0)
    for _ in range(1500):
        tail = 10 ** -rng.uniform(1, 9)
        low = rng.choice([rng.random() * 0.9, rng.randint(1, 8) / 9, 0.555, tail, 1 - tail])
        high = low + max(min(low, 1 - low) * 10 ** -rng.uniform(1, 9), low * 1e-11)
        low_text, high_text = format_pair(low, high, notation)
        assert parse_shown(low_text) < parse_shown(high_text), (low, high)
        assert format_pair(high, low, notation) == (high_text, low_text)


def test_a_pair_gets_no_more_digits_than_it_needs():
    assert format_pair(0.25, 0.5, Notation.FRACTION) == ("1/4", "1/2")
    assert format_pair(0.55512, 0.55534, Notation.PERCENT) == ("55.51%", "55.53%")
    assert format_pair(1 / 3, 0.33341, Notation.FRACTION) == ("0.3333", "0.3334")
    assert len(set(format_pair(0.0625 - 1e-17, 0.0625 + 2e-17, Notation.PERCENT))) == 1
    assert format_value_pair(1000.001, 1000.004, 10) == ("1000.001", "1000.004")
    assert format_value_pair(0.1 + 0.2, 0.3, 1) == ("0.3", "0.3")


@pytest.mark.parametrize("notation", Notation)
def test_every_row_marked_unequal_and_every_move_shows_different_numbers(notation):
    model = binary("Z=.5; X|Z=.6,.4; Y|Z,X=.5550002,.5550002,.555,.555")
    for topic in ("numbers", "doing"):
        [grid] = get_blocks(topic, build_case(model, None, "Y", "X", notation), Grid)
        assert grid.marked
        assert all(grid.rows[row][-1] != grid.rows[row][-2] for row in grid.marked), topic
    moves = get_blocks("changes", build_case(model, {"X": "T"}, notation=notation), Item)
    before, after = moves[-1].title.removeprefix("Y = T: ").split(" → ")
    assert parse_shown(before) < parse_shown(after) and moves[-1].badge == "up"


def test_a_faint_shift_of_a_mean_is_shown():
    builder = Builder().add("A", table=[[0.5, 0.5]])
    equations = [{"intercept": 10.00002, "sd": 1}, {"intercept": 10, "sd": 1}]
    model = builder.add("X", parents=["A"], gaussian=equations).build()
    [move] = get_blocks("changes", build_case(model, {"A": "true"}), Item)
    assert move.title == "X: 10.00001 ± 1 → 10.00002 ± 1"
    [grid] = get_blocks("numbers", build_case(model, None, "X", "A"), Grid)
    assert [row[1] for row in grid.rows] == ["10.00001", "10.00002", "10"]
    for span in get_blocks("sensitivity", build_case(model, None, "X"), Span):
        assert len(set(span.value.split(" to "))) == 2, span.title


def test_a_symptom_is_evidence_for_the_rival_cause_and_accounts_for_nothing():
    model = binary("Cold=.1; Flu=.1; Fever|Cold,Flu=.95,.6,.9,.01; Aches|Flu=.9,.05")
    case = build_case(model, {"Fever": "T", "Aches": "T"})
    text = explained_away_text(case, explaining_away(case, model.network.named("Cold").id))
    assert "raised by Fever = T, which Flu = T also accounts for" in text
    assert text.endswith("The new finding, Aches = T, is evidence for that rival cause.")


@pytest.mark.skipif(not BNLEARN.exists(), reason="needs the shared corpus")
def test_on_hepar_the_rival_is_an_ancestor_of_what_it_accounts_for():
    model, rng, claim_count = bneditor.load(BNLEARN / "hepar2.bif"), random.Random(1), 0
    graph = bneditor.to_networkx(model)
    symptoms = [name for name in graph if not graph.out_degree(name)]
    for _ in range(12):
        case = build_case(model, {name: model.states(name)[0] for name in rng.sample(symptoms, 3)})
        for away in filter(None, (explaining_away(case, node) for node in model.network.nodes)):
            text = explained_away_text(case, away)
            effects, rival = re.search(r"raised by (.*), which (\w+) = ", text).groups()
            assert set(re.findall(r"(\w+) = ", effects)) <= nx.descendants(graph, rival), text
            claim_count += 1
    assert claim_count > 20


def test_the_named_state_of_a_rival_rises_by_brute_force():
    claim_count = 0
    for seed in range(600):
        model = random_model(seed, most_nodes=7, most_states=3)
        findings = random_evidence(model, random.Random(seed))
        case = build_case(model, findings)
        for away in filter(None, (explaining_away(case, node) for node in model.network.nodes)):
            if (state := away.rival.state) is not None:
                name = case.name(away.rival.node)
                _, before = brute_force(model, dict(list(findings.items())[:-1]))
                assert brute_force(model, findings)[1][name][state] > before[name][state]
                claim_count += 1
    assert claim_count > 0


def test_the_quiz_says_that_an_open_path_can_carry_a_dependence():
    model = bneditor.load(EXAMPLES["Asia"])
    quizzes = (bneditor.quiz(model, 20, seed, ["separation"]) for seed in range(3))
    claims = {question.tests.lower() for quiz in quizzes for question in quiz.questions}
    assert {claim for claim in claims if "dependence" in claim} == {
        "dependence can pass along an open path"
    }
