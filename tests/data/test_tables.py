import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import bneditor
from bneditor import Builder, Engine, Error
from bneditor.data import batches
from bneditor.data.batches import Layout
from bneditor.data.expectation import Posterior
from bneditor.data.fitting import fit
from bneditor.data.matching import align
from bneditor.editing import arrows as arrow_edits
from bneditor.editing.states import move_state
from bneditor.editing.tables import enter_rows
from tests.benchmarks.peers import ask
from tests.cases import SEASIDE, cells, parsed, rows_of, with_gaps
from tests.hybrids import build, enumerate_answers, mean_and_variance, random_specs
from tests.networks import binary, graph, joint, node_id, random_model, rows


def table(model, name):
    return model.network.named(name).distribution


def test_rows_without_data():
    model = Builder().add("A", ["T", "F"]).add("B", ["T", "F"], ["A"]).build()
    data = parsed("A,B\nT,T\nT,T\nT,F\n")
    plain, smoothed = (bneditor.learn_tables(model, data, a).model for a in (0, 1))
    assert rows(plain, "B") == pytest.approx(np.array([[2 / 3, 1 / 3], [0.5, 0.5]]))
    assert rows(smoothed, "B")[:, 0] == pytest.approx([3 / 5, 1 / 2])
    assert rows(smoothed, "A")[0, 0] == pytest.approx(4 / 5)
    for each in (plain, smoothed):
        assert table(each, "B").unset_rows.tolist() == [False, True]
        assert table(each, "B").counts.tolist() == [[2, 1], [0, 0]]


def test_counts_follow_their_cells_and_go_with_an_edit():
    model = bneditor.learn_tables(graph("Old>Seaside"), parsed(SEASIDE)).model
    old, sea = node_id(model, "Old"), node_id(model, "Seaside")
    assert table(model, "Seaside").counts.tolist() == [[30, 20], [20, 180]]
    moved = move_state(move_state(model, old, 0, 1), sea, 0, 1)
    assert table(moved, "Seaside").counts.tolist() == [[180, 20], [20, 30]]
    typed = table(enter_rows(model, sea, {0: (0.5, 0.5)})[0], "Seaside")
    assert [typed.counts_in(0), typed.counts_in(1)] == [None, [20, 180]]
    assert table(arrow_edits.remove_arrows(model, [(old, sea)]), "Seaside").counts is None


@pytest.mark.parametrize("seed", range(20))
def test_tables_are_relative_frequencies(seed):
    model = random_model(seed)
    data = bneditor.sample(model, 60, seed)
    learned, cases = bneditor.learn_tables(model, data, 0.5).model, rows_of(data)
    for name in model.names:
        parents = model.parents(name)
        for row, given in enumerate(itertools.product(*map(model.states, parents))):
            seen = [case[name] for case in cases if tuple(case[p] for p in parents) == given]
            counts = np.array([seen.count(state) + 0.5 for state in model.states(name)])
            expected = counts / counts.sum() if seen else rows(model, name)[row]
            assert rows(learned, name)[row] == pytest.approx(expected)


def test_least_squares_within_each_group():
    rng = np.random.default_rng(0)
    group, a, b = rng.integers(2, size=200), rng.normal(1e7, 2, 200), rng.normal(size=200)
    y = (1 + group) * a - b + rng.normal(size=200)
    data = {"G": [*group, 2, 2], "A": [*a, 1e7, 1e7 + 1], "B": [*b, 0.5, 1], "Y": [*y, 5, 7]}
    learned = bneditor.learn_tables(graph("A>Y G>Y B>Y"), data).model
    for state in (0, 1):
        design = np.column_stack([np.ones(200), a - 1e7, b])[group == state]
        weights, [squares], *_ = np.linalg.lstsq(design, y[group == state])
        weights[0] -= weights[1] * 1e7
        wanted = [*weights, math.sqrt(squares / (len(design) - 3))]
        assert rows(learned, "Y")[state] == pytest.approx(wanted, rel=1e-6)
    assert table(learned, "Y").unset_rows.tolist() == [False, False, True]


def hybrid(seed, count=12):
    specs = random_specs(seed)
    model = build(specs, seed)
    hidden = [*specs][seed % len(specs) :][: seed % 2]
    return specs, model, with_gaps(bneditor.sample(model, count, seed), 0.35, seed, hidden)


@pytest.mark.parametrize("seed", range(60))
def test_the_likelihood_and_predictions_of_gappy_cases_match_enumeration(seed, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_CELLS", 150)
    specs, model, data = hybrid(seed)
    layout = Layout(model.network, [*model.network.nodes], align(model.network, data))
    found = [Posterior(batch, model.network.nodes).expectation() for batch in layout.batches()]
    wanted = sum(math.log(enumerate_answers(specs, evidence=row)[0]) for row in rows_of(data))
    assert sum(each.log_likelihood for each in found) == pytest.approx(wanted)
    for target in [*specs][:: max(1, len(specs) - 1)]:
        predicted = bneditor.predict(model, data, target, folds=0).posteriors
        for row, ours in zip(rows_of(data), predicted, strict=True):
            row.pop(target, None)
            answer = enumerate_answers(specs, evidence=row)[1][target]
            wanted = answer if specs[target]["states"] else mean_and_variance(answer)[:1]
            assert ours == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_em_never_lowers_the_likelihood(seed):
    _, model, data = hybrid(seed, 150)
    cases = align(model.network, data)
    trace = fit(model.network, cases, seed % 3 // 2, seed, rounds=25).trace
    assert len(trace) > 1
    assert np.diff(trace).min() > -1e-7


@pytest.mark.parametrize("seed", range(6))
def test_em_ends_where_no_small_change_gains(seed):
    """Which the engine judges, case by case, for tables, noisy nodes and equations alike."""
    specs = random_specs(seed + 100, 3, 2, kinds=("table", "noisy"))
    data = with_gaps(bneditor.sample(model := build(specs), 300, seed), 0.15, seed)
    learned, cases = bneditor.learn_tables(model, data), rows_of(data)
    network, rows_without_cases = learned.model.network, {g.node.id: g.rows for g in learned.gaps}

    def likelihood(network):
        engine = Engine(network)
        return sum(engine.query(case).log_evidence for case in cases)

    best, rng = likelihood(network), np.random.default_rng(seed)
    for node in network:
        old = node.distribution
        nudge = rng.normal(0, 0.003, old.rows.shape)
        nudge[rows_without_cases.get(node.id, [])] = 0  # they keep their typed numbers
        for new in (old.rows * (1 + nudge), old.rows * (1 - nudge)):
            new = new / new.sum(axis=1, keepdims=True) if node.states else new
            nudged = replace(node, distribution=old.with_rows(new, old.unset_rows))
            assert likelihood(network.replacing([nudged])) < best + 1e-4


def test_em_agrees_with_pyagrum(tmp_path):
    model = binary("A=.3; B|A=.8,.3; C|A,B=.9,.6,.3,.2; D|C=.7,.1")
    data = with_gaps(bneditor.sample(model, 400), 0.2)
    bneditor.save_data(data, path := tmp_path / "cases.csv")
    lines = [[cell or "?" for cell in line.split(",")] for line in path.read_text().splitlines()]
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    bneditor.save(model, tmp_path / "model.bif")
    parents = {name: model.parents(name) for name in model.names}
    job = {"model": str(tmp_path / "model.bif"), "data": str(path), "parents": parents}
    theirs, ours = ask("tests.data.peer", job, False), bneditor.learn_tables(model, path).model
    for name in model.names:
        assert rows(ours, name).ravel() == pytest.approx(theirs[name], abs=2e-3)


def test_latent_classes_and_a_mixture_are_found():
    truth = binary("U=.3; A|U=.9,.2; B|U=.8,.1; C|U=.85,.3; D|U=.7,.1")
    data = with_gaps(bneditor.sample(truth, 20_000), 0, hidden="U")
    learned = bneditor.learn_tables(graph("U>A U>B U>C U>D>Below"), data)
    assert sorted(rows(learned.model, "U")[0]) == pytest.approx([0.3, 0.7], abs=0.02)
    assert any("say nothing about Below" in note for note in learned.notes)
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.normal(0, 1, 3000), rng.normal(8, 2, 1000)])
    mixture = rows(bneditor.learn_tables(graph("U>X"), {"X": values}).model, "X")
    assert sorted(mixture.tolist()) == pytest.approx(np.array([[0, 1], [8, 2]]), abs=0.15)


def test_a_case_that_contradicts_a_function_is_named():
    model = Builder().add("A").add("B").add("C", parents=["A", "B"], deterministic="and").build()
    with pytest.raises(Error, match="Case 2 cannot happen"):
        bneditor.learn_tables(model, parsed("A,B,C\ntrue,true,true\nfalse,,true\n"))


@pytest.mark.parametrize("seed", range(25))
def test_samples_follow_the_joint(seed):
    model = random_model(seed, 4, zeros=0.3, most_states=7)
    if seed % 2:
        model = build(random_specs(seed, continuous=0))
    counts = bneditor.contingency(bneditor.sample(model, 20_000, seed), *model.names).ravel()
    expected = 20_000 * joint(model).ravel()
    assert not counts[expected == 0].any()
    assert (np.abs(counts - expected) <= 5 * np.sqrt(expected) + 3).all()


@pytest.mark.parametrize("seed", range(8))
def test_sampled_and_filled_in_numbers_have_the_right_moments(seed):
    specs = random_specs(seed)
    data = bneditor.sample(model := build(specs), 20_000, seed)
    layout = Layout(
        model.network, [*model.network.nodes], align(model.network, with_gaps(data, 0.5))
    )
    rng = np.random.default_rng(seed)
    draws = [Posterior(batch, model.network.nodes).draw(rng) for batch in layout.batches()]
    for name, answer in enumerate_answers(specs)[1].items():
        if len(specs[name]["states"]) == 1:
            continue
        parts = [(p, at, 0) for at, p in enumerate(answer)] if specs[name]["states"] else answer
        mean, variance = mean_and_variance(parts)
        filled = np.concatenate([each[node_id(model, name)] for each in draws])
        for values in (data.column(name).values, filled):
            assert values.mean() == pytest.approx(mean, abs=0.04 * math.sqrt(variance) + 1e-9)
            assert values.var() == pytest.approx(variance, rel=0.12, abs=0.004)


def test_a_seed_gives_the_same_cases():
    model = build(random_specs(3))
    first, longer = cells(bneditor.sample(model, 50, 7)), cells(bneditor.sample(model, 80, 7))
    assert first == {name: values[:50] for name, values in longer.items()}
    assert first != cells(bneditor.sample(model, 50, 8))


def test_cross_validation_matches_leaving_each_case_out():
    model = binary("C=.4; A|C=.8,.3; B|C,A=.7,.6,.3,.2")
    data = bneditor.sample(model, 40, 2)
    blank = (
        Builder().add("C", [*"TF"]).add("A", [*"TF"], ["C"]).add("B", [*"TF"], ["C", "A"]).build()
    )
    found, confusion = bneditor.predict(model, data, "C", folds=40), np.zeros((2, 2))
    for at, row in enumerate(rows_of(data)):
        rest = bneditor.learn_tables(blank, data.taking(np.arange(40) != at), 1).model
        truth = row.pop("C")
        posterior = Engine(rest).query(row)["C"]
        assert found.posteriors[at] == pytest.approx(posterior)
        confusion["TF".index(truth), int(posterior[1] > posterior[0] + 1e-12)] += 1
    assert found.confusion.tolist() == confusion.tolist()
    assert found.accuracy == confusion.trace() / 40


def test_predicting_counts_numbers_and_impossible_cases():
    found = bneditor.predict(graph("Seaside Old>Bad_hip"), parsed(SEASIDE), "Bad_hip")
    assert (found.confusion.tolist(), found.baseline) == ([[45, 40], [5, 160]], 165 / 250)
    model = binary("A=.5; B|A=1,0; C=.4")
    found = bneditor.predict(model, parsed("A,B,C\nT,F,F\nT,T,F\n"), "C", folds=0)
    assert (found.predicted, found.impossible, found.accuracy) == ([None, "F"], 1, 0.5)
    x, noise = stats.norm.rvs(size=(2, 2000), random_state=0)
    found = bneditor.predict(graph("X>Y"), {"X": x, "Y": 3 * x + noise}, "Y")
    assert (found.error, found.baseline) == pytest.approx((1, math.sqrt(10)), rel=0.05)


def test_numbers_that_no_file_could_hold_are_not_learned(tmp_path):
    lines = [f"{x}e-40,{3 * x + x % 2}e40" for x in range(1, 30)]
    (path := tmp_path / "far.csv").write_text("\n".join(["X,Y", *lines]))
    with pytest.raises(bneditor.ModelError, match='"Y" cannot take'):
        bneditor.learn_tables(graph("X>Y"), path)
