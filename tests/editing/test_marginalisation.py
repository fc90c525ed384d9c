"""Removing parents gives each family its conditional under the original joint, or is refused."""

import itertools
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Engine, InexactEditError
from bneditor.editing import arrows, kinds
from tests.hybrids import build, enumerate_answers, mean_and_variance, random_specs, worlds
from tests.inference.test_kinds import normal
from tests.networks import arrow, needs_shared, rows
from tests.shared import BNLEARN

FAULTS = Path(__file__).parents[1] / "faults"


def get_kind(model, name):
    return kinds.kind_of(model.network.named(name))


def check_discrete_family(specs, edited, name):
    joint = defaultdict(lambda: defaultdict(float))
    for world, weight, _ in worlds(specs):
        joint[tuple(world[parent] for parent in edited.parents(name))][world[name]] += weight
    table = edited.network.named(name).table()
    combinations = itertools.product(*map(edited.states, edited.parents(name)))
    for combination, row in zip(combinations, table.rows, strict=True):
        if total := sum(joint[combination].values()):
            expected = [joint[combination][state] / total for state in edited.states(name)]
            assert row == pytest.approx(expected, abs=1e-9)
    assert not table.has_unset


def check_continuous_family(specs, edited, name, rng):
    """Compare at a likely combination, with each continuous parent near its conditional mean."""
    world = rng.choices(*zip(*((w, weight) for w, weight, _ in worlds(specs)), strict=True))[0]
    given = {parent: world[parent] for parent in edited.parents(name) if parent in world}
    for parent in edited.parents(name):
        if parent not in world:
            _, answers = enumerate_answers(specs, evidence={**world, **given})
            mean, variance = mean_and_variance(answers[parent])
            given[parent] = mean + rng.uniform(-1, 1) * variance**0.5
    components = enumerate_answers(specs, evidence=given)[1][name]
    mean, variance = mean_and_variance(components)
    actual = Engine(edited).query(do=given)[name]
    is_mixture = len(components) > 1 and any(not edited.states(parent) for parent in given)
    tolerance = (0.05 if is_mixture else 1e-8) * variance**0.5
    assert (actual.mean, actual.sd) == pytest.approx((mean, variance**0.5), abs=tolerance)


def test_deleting_nodes_keeps_each_remaining_familys_conditional_distribution():
    checked, refusal_count = defaultdict(int), 0
    for seed in range(250):
        specs, rng = random_specs(seed, discrete=5, continuous=seed % 5), random.Random(seed)
        model = build(specs, seed)
        removed = rng.sample([*specs], rng.randint(1, min(3, len(specs))))
        try:
            edited = bneditor.remove_nodes(model, removed)
        except InexactEditError as error:
            assert "no linear equation" in str(error) and "in place of" in str(error)
            refusal_count += 1
            continue
        for name in edited.names:
            assert edited.parents(name) == [p for p in model.parents(name) if p not in removed]
            assert edited.states(name) == model.states(name)
            if edited.parents(name) != model.parents(name):
                checked[type(model.network.named(name).distribution).__name__] += 1
                if model.states(name):
                    check_discrete_family(specs, edited, name)
                else:
                    check_continuous_family(specs, edited, name, rng)
    assert len(checked) == 4 and min(checked.values()) >= 20
    assert 0 < refusal_count < 50


def test_deleting_from_a_gaussian_network_is_never_refused():
    for seed in range(60):
        specs, rng = random_specs(seed, discrete=0, continuous=7), random.Random(seed)
        edited = bneditor.remove_nodes(build(specs), rng.sample([*specs], len(specs) // 2))
        for name in edited.names:
            check_continuous_family(specs, edited, name, rng)


@needs_shared
def test_deleting_several_nodes_of_barley_gives_what_deleting_one_does():
    model = bneditor.load(BNLEARN / "barley.bif")
    edited = bneditor.remove_nodes(model, ["jordn", "ksort", "aks_m2"])
    posterior = Engine(edited).query({"ngodn": "x90_105"})["nprot"]
    assert posterior[edited.states("nprot").index("x40_60")] == pytest.approx(0.676, abs=5e-4)


def test_a_removed_cause_is_weighted_given_the_other_causes():
    edited = bneditor.remove_nodes(bneditor.load(FAULTS / "noisy-correlated.json"), "B")
    expected = 1 - 0.99 * (0.99 + 0.01 * 0.1)
    assert Engine(edited).query({"A": "false"})["Y"][0] == pytest.approx(expected)
    assert get_kind(edited, "Y") == "noisy"


def test_a_removed_continuous_parent_is_weighted_given_the_others():
    edited = bneditor.remove_nodes(bneditor.load(FAULTS / "weight-change.json"), ["After"])
    assert rows(edited, "Change")[0] == pytest.approx([-3, 0, 1.01**0.5], abs=1e-12)
    assert rows(edited, "Change")[0][1] == 0


def build_wide_family(count, **distribution):
    builder = Builder()
    for index in range(count):
        builder.add(f"C{index}", table=[[0.01, 0.99]])
    builder.add("Echo", parents=["C0"], table=[[0.9, 0.1], [0.2, 0.8]])
    parents = [*(f"C{index}" for index in range(count)), "Echo"]
    return builder.add("Y", parents=parents, **distribution).build()


@pytest.mark.parametrize("function", ["or", "and", "not", "min", "max"])
def test_a_function_too_wide_for_a_table_becomes_a_noisy_max(function):
    model = build_wide_family(60, deterministic=function)
    edited = bneditor.remove_nodes(model, ["C7", "C8"])
    assert get_kind(edited, "Y") == "noisy"
    for state in ("true", "false"):
        findings = dict.fromkeys(edited.parents("Y"), state)
        expected = Engine(model).query(findings)["Y"]
        assert Engine(edited).query(findings)["Y"] == pytest.approx(expected, rel=1e-9)


def test_a_wide_noisy_or_absorbs_a_dependent_cause():
    causes = dict.fromkeys([*(f"C{index}" for index in range(60)), "Echo"], 0.5)
    edited = bneditor.remove_nodes(build_wide_family(60, noisy={"causes": causes}), "Echo")
    findings = dict.fromkeys(edited.parents("Y"), "false")
    assert Engine(edited).query(findings)["Y"][0] == pytest.approx(0.1)
    assert Engine(edited).query(findings | {"C0": "true"})["Y"][1] == pytest.approx(0.5 * 0.55)


def test_a_result_too_large_for_a_table_is_refused_unless_forced():
    model = build_wide_family(60, deterministic="xor")
    with pytest.raises(InexactEditError, match=r'Echo cannot be .* "Y".*60 parents.*force=True'):
        bneditor.remove_nodes(model, "Echo")
    assert get_kind(bneditor.remove_nodes(model, "Echo", force=True), "Y") == "xor"


def test_a_mixture_of_lines_is_refused_with_its_figures_unless_forced():
    builder = Builder().add("S", table=[[0.25, 0.75]]).add("A", gaussian=normal(1, 2))
    equations = [normal(0, 1, A=2), normal(4, 2, A=-1)]
    model = builder.add("X", parents=["S", "A"], gaussian=equations).build()
    with pytest.raises(InexactEditError, match=r"given A = .* ± .* in place of .*Discretise"):
        arrows.remove_arrows(model, [arrow(model, "S", "X")])
    density = Engine(bneditor.remove_nodes(model, "S", force=True)).query()["X"]
    assert (density.mean, density.sd**2) == pytest.approx((2.75, 0.25 * 17 + 0.75 * 8 + 0.1875))


def test_a_hub_with_many_children_is_marginalised_out_of_each_exactly():
    builder = Builder().add("U", table=[[0.5, 0.5]])
    builder.add("Hub", ["a", "b", "c"], ["U"], [[0.8, 0.1, 0.1], [0.1, 0.2, 0.7]])
    chances = np.array([[0.9, 0.1], [0.5, 0.4], [0.2, 0.7]])  # by Hub and U
    for index in range(40):
        builder.add(f"Y{index}", parents=["Hub", "U"], table=[[p, 1 - p] for p in chances.ravel()])
    edited = bneditor.remove_nodes(builder.build(), "Hub")
    assert rows(edited, "Y39")[:, 0] == pytest.approx([0.72 + 0.05 + 0.02, 0.01 + 0.08 + 0.49])
