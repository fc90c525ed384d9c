"""The figures of a first course, and the claims that course notes get wrong."""

import numpy as np
import pytest

import bneditor
from bneditor import Engine, Reasoner, Verdict
from bneditor.editing.arrows import reverse_arrow
from tests.networks import arrow, binary, graph, rows

SEASIDE = "old=.2; sea|old=.6,.1; hip|old=.9,.2"
CASCADE = "oil=.01; house|oil=.6,.001; crew|house=.95,.01"
COMMON_PARENT = "fire=.01; crew|fire=.95,.01; leave|fire=.99,.05"
COLLEGE = "college=.4; reads|college=.9,.5; writes|college=.8,.3; speaks|college=.8,.4"
FIRE = "kitchen=.02; electrical=.01; fire|kitchen,electrical=.9,.6,.7,.001; crew|fire=.95,.01"
BURGLARY = "B=.001; E=.002; A|B,E=.95,.94,.29,.001; J|A=.9,.05; M|A=.7,.01"
DENTIST = "weather=.7; cavity=.2; toothache|cavity=.6,.1; catch|cavity=.9,.2"
SPRINKLER = "cloudy=.5; sprinkler|cloudy=.1,.5; rain|cloudy=.8,.2; wet|sprinkler,rain=.99,.9,.9,0"
AND_GATE = "X=.5; Y=.5; Z|X,Y=.9,.1,.1,.1"


def seen(text):
    """From "a -b": a is true and b is false."""
    return {word.lstrip("-"): "F" if word[0] == "-" else "T" for word in text.split()}


@pytest.mark.parametrize(
    ("network", "target", "given", "printed"),
    [
        *((SEASIDE, "hip", *case) for case in [("", ".34"), ("sea", ".62"), ("old", ".90")]),
        *(
            (SEASIDE, "hip", *case)
            for case in [("old sea", ".90"), ("-old", ".20"), ("-old sea", ".20")]
        ),
        *(
            (CASCADE, "crew", *case)
            for case in [("", ".0166"), ("oil", ".574"), ("house oil", ".95")]
        ),
        (CASCADE, "crew", "house -oil", ".95"),
        *(
            (COMMON_PARENT, "leave", *c)
            for c in [("", ".0594"), ("crew", ".5103"), ("crew fire", ".99")]
        ),
        *((COLLEGE, "reads", *case) for case in [("speaks", ".7286"), ("speaks writes", ".8122")]),
        *(
            (FIRE, "electrical", *c)
            for c in [("", ".01"), ("fire", ".3539"), ("fire kitchen", ".0149")]
        ),
        *((FIRE, "electrical", *case) for case in [("crew", ".2341"), ("crew kitchen", ".0148")]),
        *((BURGLARY, "B", f"A -E {calls}", ".484786") for calls in ["", "J M", "-J M", "-J -M"]),
        *((BURGLARY, "B", *case) for case in [("J -M", ".00513"), ("J M", ".28417")]),
        *((BURGLARY, "A", *case) for case in [("-B -E", ".001"), ("-B -E J M", ".5578")]),
        ("rain=.3; wet|rain=.9,.1; late|wet=.6,.1", "rain", "wet late", ".7941"),
        ("rain=.3; wet|rain=.9,.1; late|rain=.55,.15", "rain", "wet late", ".9340"),
        *(
            (DENTIST, "cavity", *c)
            for c in [("", ".2"), ("toothache", ".6"), ("toothache catch", ".8710")]
        ),
        ("A=.5; B=.5; C|A,B=.2,.123,.9,.51", "C", "", ".43325"),
        *((AND_GATE, "X", *case) for case in [("Z", ".8333"), ("Z Y", ".9000")]),
        *((SPRINKLER, "rain", *case) for case in [("", ".500"), ("sprinkler", ".300")]),
    ],
)
def test_printed_figures(network, target, given, printed):
    found = Engine(binary(network)).query(seen(given))[target][0]
    assert round(found, len(printed) - 1) == float(printed)


@pytest.mark.parametrize(
    ("arrows", "tables", "full"),
    [
        ("old>sea old>hip sea>hip", 7, 7),
        ("old>sea old>hip", 5, 7),
        ("x>z y>z", 6, 7),
        ("B>A E>A A>J A>M", 10, 31),
        (" ".join(f"C>F{index}" for index in range(10)), 21, 2047),
    ],
)
def test_parameters_against_the_full_joints(arrows, tables, full):
    text = Reasoner(graph(arrows)).explain("factorisation")
    assert f"The tables need {tables} numbers. The full joint would need {full:,}." in text


def test_the_seaside_counts_and_the_term_that_the_chain_rule_loses():
    reasoner = Reasoner(model := binary(SEASIDE))
    counts = reasoner.joint(["old", "hip", "sea"]) * 250
    np.testing.assert_allclose(counts, [[[27, 18], [3, 2]], [[4, 36], [16, 144]]])
    assert "P(old) P(sea | old) P(hip | old, [sea])" in reasoner.explain("factorisation")
    assert reasoner.dependence("sea", "hip").verdict is Verdict.DEPENDENT
    assert Reasoner(model, seen("old")).dependence("sea", "hip").verdict is Verdict.SEPARATED


def test_counts_do_not_decide_the_arrows():
    fork = binary(SEASIDE)
    chain = reverse_arrow(fork, arrow(fork, "old", "sea"))
    effects = [Engine(model).query(do={"sea": "T"})["hip"][0] for model in (fork, chain)]
    assert effects == pytest.approx([0.34, 0.62])
    text = Reasoner(fork).explain("doing", "hip", "sea")
    assert "T    62.0%   34.0%  ≠" in text and "Adjust for old" in text
    assert "do(sea = T)) = 34.0%\n    With nothing observed: 0.9 × 0.2 + 0.2 × 0.8" in text


@pytest.mark.parametrize(
    ("network", "kind", "open_when_observed"),
    [
        ("x=.3; y|x=.8,.1; z|y=.7,.2", "chain", False),
        ("y=.3; x|y=.8,.1; z|y=.7,.2", "fork", False),
        ("x=.3; z=.6; y|x,z=.9,.8,.7,.1", "collider", True),
    ],
)
@pytest.mark.parametrize("observed", [False, True])
def test_the_six_verdicts(network, kind, open_when_observed, observed):
    reasoner = Reasoner(binary(network), seen("y" * observed))
    [path], is_open = reasoner.paths("x", "z"), observed == open_when_observed
    assert (path.kinds, path.open) == ([kind], is_open)
    assert (f"The {kind} at y blocks it" in path.reason) != is_open
    assert ("4 of the 4 cells differ" if is_open else "No cell differs") in reasoner.explain(
        "numbers", "x", "z"
    )


def test_a_fork_and_two_chains_are_one_joint_and_the_collider_is_not():
    members = list(Reasoner(binary("z=.3; x|z=.8,.1; y|z=.7,.2")).equivalent_models())
    [chain] = [member for member in members if member.parents("z") == ["x"]]
    assert len(members) == 3 and rows(chain, "x")[0, 0] == pytest.approx(0.31)
    assert rows(chain, "z")[:, 0] == pytest.approx([24 / 31, 2 / 23])
    assert len(list(Reasoner(graph("x>z y>z")).equivalent_models())) == 1


def test_two_coins_depend_on_each_other_though_no_bar_moves():
    builder = bneditor.Builder().add("first", ["H", "T"]).add("second", ["H", "T"])
    sums = [[0, 0, 1], [0, 1, 0], [0, 1, 0], [1, 0, 0]]
    model = builder.add("sum", ["0", "1", "2"], ["first", "second"], sums).build()
    reasoner = Reasoner(model, {"sum": "1"})
    assert reasoner.changes() == [] and reasoner.dependence(
        "first", "second"
    ).bits == pytest.approx(1)
    assert reasoner.joint(["first", "second"]).tolist() == [[0, 0.5], [0.5, 0]]
    assert Engine(model).query({"sum": "1", "second": "H"})["first"][0] == 0


def test_the_blanket_formula_has_the_real_numbers():
    text = Reasoner(binary(BURGLARY), seen("A -E J")).explain("blanket", "B")
    assert "P(B | everything else) ∝ P(B) P(A | B, E)" in text
    assert "B = T: 48.5%\n    0.001 × 0.94 = 0.00094" in text


def test_a_million_homes():
    reasoner = Reasoner(binary(BURGLARY), seen("J M"))
    assert reasoner.population("B") == (1_000_000, 2084, [592, 1492])
    assert "Of a million cases, 2,084 are expected to fit" in reasoner.explain("population", "B")


def test_a_population_for_evidence_too_rare_for_a_float():
    model = binary("; ".join(["C=.3", "F|C=.01,.02", *(f"F{i}|C=.01,.01" for i in range(199))]))
    reasoner = Reasoner(model, dict.fromkeys(model.names[1:], "T"))
    assert reasoner.population("C") == (10**403, 1700, [300, 1400])
    assert "Of 1e403 cases" in reasoner.explain("population", "C")


def test_simpsons_paradox_on_the_kidney_stones():
    counts = f"small={357 / 700}; A|small={87 / 357},{263 / 343}; "
    model = binary(counts + f"cured|small,A={81 / 87},{234 / 270},{192 / 263},{55 / 80}")
    text = Reasoner(model).explain("doing", "cured", "A")
    assert "T  78.0%   83.3%" in text and "F  82.6%   77.9%" in text
    assert Reasoner(model).adjustment_sets("A", "cured") == [["small"]]


@pytest.mark.parametrize(
    ("network", "findings", "node", "named"),
    [
        (FIRE, "fire kitchen", "electrical", True),
        (FIRE, "crew kitchen", "electrical", True),
        (FIRE, "fire -kitchen", "electrical", False),
        (FIRE, "kitchen fire", "electrical", False),
        (BURGLARY, "J M E", "B", True),
        (SPRINKLER, "wet sprinkler", "rain", True),
        (SPRINKLER, "sprinkler", "rain", False),  # it falls, but through the common cause
        (AND_GATE, "Z Y", "X", False),  # the collider is open, and it rises
        (AND_GATE, "Z -Y", "X", False),  # it falls, but the new finding explains nothing
    ],
)
def test_explaining_away_is_named_only_when_the_numbers_show_it(network, findings, node, named):
    reasoner = Reasoner(binary(network), seen(findings))
    [change] = [change for change in reasoner.changes() if change.node == node]
    assert change.explained_away is named
    assert (f"Explained away: {node} = T fell" in reasoner.explain("changes")) is named


def test_connected_does_not_mean_dependent_and_every_value_is_tested():
    parity = binary("X=.5; Y=.5; Z|X,Y=0,1,1,0")
    assert Reasoner(parity).dependence("X", "Z").verdict is Verdict.INDEPENDENT
    builder = bneditor.Builder().add("X")
    builder.add("Y", ["a", "b", "c"], ["X"], [[0.2, 0.3, 0.5], [0.2, 0.5, 0.3]])
    assert Reasoner(builder.build()).dependence("X", "Y").verdict is Verdict.DEPENDENT
    in_context = Reasoner(binary("X=.5; Z=.5; Y|X,Z=.3,.9,.3,.1"), seen("Z"))
    assert "For other states of the observed nodes they are dependent" in in_context.explain(
        "numbers", "X", "Y"
    )


def test_a_likelihood_opens_colliders_and_blocks_nothing_unless_one_state_is_left():
    builder = bneditor.Builder().add("A").add("B").add("C", ["x", "y", "z"], ["A", "B"])
    model = builder.add("D", parents=["C"]).build()
    for weights, blocks in (([3, 2, 1], False), ([1, 1, 0], False), ([0, 1, 0], True)):
        reasoner = Reasoner(model, likelihood={"C": weights})
        assert reasoner.paths("A", "B")[0].open
        assert reasoner.paths("A", "D")[0].open != blocks
    assert Reasoner(model, do={"C": "x"}).paths("A", "B") == []


def test_bayes_ball_names_each_of_its_four_rules_where_it_applies():
    text = Reasoner(graph("W>U U>X X>Y Y>C V>C"), {"W": "true", "C": "true"}).explain("ball", "X")
    for arrival, rule in (
        ("U from its child X", "At an unobserved node, a ball from a child goes on to parents and"),
        (
            "Y from its parent X",
            "At an unobserved node, a ball from a parent goes on to children only",
        ),
        ("C from its parent Y", "At an observed node, a ball from a parent returns to all parents"),
        ("W from its child U", "At an observed node, a ball from a child stops"),
    ):
        assert f"The ball reaches {arrival}.\n    {rule}" in text
    assert "Reached: U, Y, V" in text


def test_latex_keeps_names_as_text():
    model = bneditor.Builder().add(r"a_b & \input{x}").add("$50%", parents=[r"a_b & \input{x}"])
    name = r"\text{a\_b \& \textbackslash{}input\{x\}}"
    assert (
        Reasoner(model.build()).latex().endswith(rf"= P({name}) \, P(\text{{\$50\%}} \mid {name})")
    )


def test_explaining_away_is_found_however_many_other_paths_are_open():
    common = [f"U{index}" for index in range(7)]
    nudges = ",".join(str(0.02 + row / 100_000) for row in range(2**7))
    causes = [f"{name}|{','.join(common)}={nudges}" for name in ("kitchen", "electrical")]
    model = binary("; ".join([*(f"{u}=.5" for u in common), *causes, FIRE.split(";")[2]]))
    text = Reasoner(model, seen("fire kitchen")).explain("changes")
    assert (
        "One of the open paths is kitchen → fire ← electrical. Explained away: electrical" in text
    )


def test_a_collider_whose_table_ignores_the_new_finding_explains_nothing_away():
    builder = bneditor.Builder().add("N", ["T", "F"])
    builder.add("X", list("abc"), ["N"], [[0.1, 0.6, 0.3], [0.3, 0.1, 0.6]])
    builder.add("C", ["T", "F"], ["N", "X"], [[0.9, 0.1], [0.9, 0.1], [0.1, 0.9]] * 2)
    assert "Explained" not in Reasoner(builder.build(), seen("C N")).explain("changes")


def test_a_fall_that_the_effect_softens_is_not_explaining_away():
    # Y lowers X through their common cause. Z, which needs both, makes it fall by less.
    model = binary("U=.5; X|U=.9,.1; Y|U=.1,.9; Z|X,Y=.9,.15,.2,.1")
    [change] = [c for c in Reasoner(model, seen("Z -Y")).changes() if c.node == "X"]
    assert not change.explained_away
    [change] = [c for c in Reasoner(model, seen("Z Y")).changes() if c.node == "X"]
    assert change.after < change.before and not change.explained_away


def test_a_move_is_not_put_down_to_an_arrow_that_carries_nothing():
    text = Reasoner(binary("A=.5; B|A=.9,.1; C|A,B=.8,.2,.8,.2"), seen("A")).explain("changes")
    assert "C = T: 50.0% → 74.0%  [up]\n    Along A → B → C." in text


def test_a_move_next_to_certainty_is_told_by_the_state_that_shows_it():
    model = binary("; ".join(["C=.5", *(f"F{index}|C=.99,.01" for index in range(10))]))
    [change] = Reasoner(model, dict.fromkeys(model.names[1:], "T")).changes()
    assert change.state == "F" and change.before / change.after == pytest.approx(99)


def test_elimination_and_the_likeliest_world_end_in_the_books_numbers():
    reasoner = Reasoner(binary(BURGLARY), seen("J M"))
    assert "P(B = T) is 28.4% given J = T and M = T" in reasoner.explain("elimination", "B")
    # A false alarm: .999 × .998 × .001 × .9 × .7, of the .002084 that both call.
    assert "Its probability is 0.301." in reasoner.explain("mpe")


def test_a_likelihood_lets_cases_through_in_proportion_whatever_its_scale():
    for weights in ([1, 0.25], [400, 100]):
        found = Reasoner(binary("A=.5; B|A=1,0"), likelihood={"B": weights}).population("A")
        assert found == (10_000, 6250, [5000, 1250])


def test_setting_a_node_with_no_directed_path_to_the_effect():
    text = Reasoner(binary(FIRE), seen("fire")).explain("doing", "electrical", "kitchen")
    assert "No directed path" in text and "A finding on a common effect can still link" in text
