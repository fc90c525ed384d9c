"""Each answer is checked from the question's own words, by networkx or brute force."""

import itertools
import re
from collections import Counter

import networkx as nx
import pytest

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS
from tests.networks import K, binary, brute_force, graph, layered, random_model

ASIA = bneditor.load(EXAMPLES["Asia"])


def statements(directed):
    return {
        (x, y, given)
        for x, y in itertools.combinations(sorted(directed), 2)
        for size in range(len(directed) - 1)
        for given in itertools.combinations(sorted(set(directed) - {x, y}), size)
        if nx.is_d_separator(directed, x, y, set(given))
    }


def right_answer(model, question):
    directed, names = bneditor.to_networkx(model), re.findall(r"N\d+", question.text)
    if question.kind == "separation":
        separated = nx.is_d_separator(directed, names[0], names[1], set(names[2:]))
        return ["Yes, d-separated" if separated else "No, d-connected"]
    if question.kind == "blanket":
        return list(nx.moral_graph(directed)[names[0]])
    if question.kind == "direction":
        *known, new, (node, state) = re.findall(r"(N\d+) = (s\d)", question.text)
        later = (dict(known), dict([new])) if "do(" in question.text else (dict([*known, new]),)
        before, after = (
            brute_force(model, *found)[1][node][model.states(node).index(state)]
            for found in ((dict(known),), later)
        )
        assert not 1e-9 < abs(after - before) < 0.005
        return ["Stay" if abs(after - before) <= 1e-9 else "Rise" if after > before else "Fall"]
    same = []
    for choice in question.choices[:-1]:
        changed, flips = directed.copy(), re.findall(r"(N\d+) → (N\d+)", choice)
        changed.remove_edges_from(flips)
        changed.add_edges_from(arrow[::-1] for arrow in flips)
        same += [choice] * (statements(changed) == statements(directed))
    return same or ["None of these"]


def test_answers_on_random_networks():
    kinds = Counter()
    for seed in range(45):
        model = random_model(seed, most_nodes=6, zeros=0.15)
        if model.network.arrow_count:
            for question in bneditor.quiz(model, 9, seed).questions:
                assert sorted(question.answer) == sorted(right_answer(model, question)), (
                    question.text
                )
                kinds[question.kind] += 1
    assert len(kinds) == 4 and min(kinds.values()) >= 15


def test_a_seed_gives_one_quiz_without_repeats():
    def asked(seed):
        return [(each.text, each.choices) for each in bneditor.quiz(ASIA, 30, seed).questions]

    assert asked(1) == asked(1) != asked(2) and len(set(asked(1))) == 30


@pytest.mark.parametrize(
    ("kind", "answers"), [("separation", 2), ("direction", 3), ("equivalence", 4)]
)
@pytest.mark.parametrize("seed", range(3))
def test_answers_are_balanced(kind, answers, seed):
    counts = Counter(each.correct for each in bneditor.quiz(ASIA, 20, seed, kind).questions)
    assert len(counts) == answers and max(counts.values()) - min(counts.values()) <= 1


def test_a_short_quiz_meets_the_known_misconceptions():
    aims = {each.tests for each in bneditor.quiz(ASIA, 30, 1).questions}
    assert aims >= {
        "a collider's descendant opens it",
        "an unobserved collider blocks",
        "one blocked path is not enough",
        "an observed child of a chain or fork does not block",
        "an open collider can move a bar either way",
        "doing is not seeing",
        "co-parents belong to it",
    }


def test_one_open_path_is_not_given_as_the_reason_where_another_outweighs_it():
    stones = bneditor.load(LESSONS["Seeing and doing"])
    questions = (each for seed in range(200) for each in bneditor.quiz(stones, 9, seed).questions)
    paradox = "If we observe Treatment = A, will the chance of Success = yes"
    question = next(each for each in questions if each.text.startswith(paradox))
    assert question.answer == ["Fall"] and "Treatment ← Stone → Success" in question.explanation


def test_a_large_network_gives_a_joined_piece_and_chosen_nodes_give_theirs():
    quiz = bneditor.quiz(layered(), 6)
    assert quiz.is_piece and len(quiz.model.names) == 7
    assert nx.is_weakly_connected(bneditor.to_networkx(quiz.model))
    chosen = ["Smoker", "Lung cancer", "Bronchitis"]
    assert bneditor.quiz(ASIA, 3, about=chosen).model.names == chosen


def test_what_cannot_be_asked():
    assert len(bneditor.quiz(graph("A>B C D"), kinds="separation").questions) == 1  # always yes
    assert "direction" not in {each.kind for each in bneditor.quiz(graph("A>B>C D>B")).questions}
    for model, options, cause in (
        (graph("A"), {}, "no such question"),
        (bneditor.Model(), {}, "no such question"),
        (graph("A>B"), {"kinds": "direction"}, "table filled in"),
        (binary(K), {"kinds": "bars"}, 'no kind "bars"'),
        (binary(K), {"count": 0}, "from 1 to 100"),
        (layered(), {"about": layered().names}, "at most 12 nodes"),
    ):
        with pytest.raises(bneditor.ModelError, match=cause):
            bneditor.quiz(model, **options)
