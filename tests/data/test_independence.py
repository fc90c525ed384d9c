import itertools

import numpy as np
import pytest
from scipy import stats

import bneditor
from bneditor import Builder, Error
from bneditor.data.auditing import holm
from bneditor.model.network import Network
from bneditor.teaching.plain import as_text
from bneditor.teaching.topics.counts import Question, describe
from tests.cases import KIDNEY, SEASIDE, parsed, rows_of, with_gaps
from tests.networks import binary, graph, random_model


def told(text, *question):
    return as_text(describe(parsed(text), Question(*question)), Network())


def test_the_seaside_fractions():
    text = told(SEASIDE, "Bad hip", "Seaside", ("Old",))
    for fraction in [
        "85/250 = 0.34",
        "31/50 = 0.62",
        "45/50 = 0.90",
        "27/30 = 0.90",
        "40/200 = 0.20",
        "4/20 = 0.20",
    ]:
        assert fraction in text
    assert text.startswith("The association vanishes. In these data, Bad hip and Seaside are ex")
    assert "too small to trust" in text  # two of the eight expected counts are 2 and 3, one is 4
    assert "too small" not in told(SEASIDE, "Bad hip", "Seaside")


def test_a_reversal_and_an_association_that_appears():
    text = told(KIDNEY, "Success", "Treatment", ("Size",))
    assert text.startswith("The association reverses (Simpson's paradox)")
    assert all(part in text for part in ("273/350 = 0.78", "81/87 ≈ 0.931", "55/80 ≈ 0.688"))
    assert "reverses" not in told(KIDNEY, "Success", "Size", ("Treatment",))
    coins = "A,B,Same,n\nh,h,y,50\nt,t,y,50\nh,t,n,50\nt,h,n,50\n"
    assert told(coins, "A", "B", ("Same",)).startswith("An association appears")


@pytest.mark.parametrize("seed", [seed for seed in range(40) if random_model(seed).names[1:]])
def test_g_agrees_with_scipy_in_each_group(seed):
    model = random_model(seed, zeros=0.2)
    data = with_gaps(bneditor.sample(model, 200, seed), 0.1 * (seed % 2), seed)
    x, y, *given = model.names[: 2 + seed % 4]
    rows = [row for row in rows_of(data) if row.keys() >= {x, y, *given}]
    statistic = dof = 0
    for group in {tuple(row[z] for z in given) for row in rows}:
        pairs = [(row[x], row[y]) for row in rows if tuple(row[z] for z in given) == group]
        table = stats.contingency.crosstab(*zip(*pairs, strict=True)).count
        found = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
        statistic, dof = statistic + found.statistic, dof + found.dof
    outcome = bneditor.citest(data, x, y, given)
    assert (outcome.statistic, outcome.dof) == (pytest.approx(statistic, abs=1e-9), dof)
    assert outcome.p_value == pytest.approx(stats.chi2.sf(statistic, dof) if dof else 1)
    assert outcome.cases == len(rows)


@pytest.mark.parametrize("seed", range(8))
def test_numbers_agree_with_the_t_and_f_tests(seed):
    rng = np.random.default_rng(seed)
    z, group = rng.normal(1e6, 3, 60), rng.integers(3, size=60)
    x = z + rng.normal(size=60) + 0.3 * group
    y = 0.2 * x - z + rng.normal(size=60)
    data = bneditor.read_data({"X": x, "Y": y, "Z": z, "G": group})
    rests = [v - np.polyval(np.polyfit(z - 1e6, v, 1), z - 1e6) for v in (x, y)]
    r = np.corrcoef(*rests)[0, 1]
    partial = 2 * stats.t.sf(abs(r) * np.sqrt(57 / (1 - r * r)), 57)
    assert bneditor.citest(data, "X", "Y", "Z").p_value == pytest.approx(partial, rel=0.01)
    anova = stats.f_oneway(*(x[group == each] for each in range(3))).pvalue
    assert bneditor.citest(data, "G", "X").p_value == pytest.approx(anova, rel=1e-6)


def test_questions_that_cannot_be_put():
    data = parsed("A,B,X\nx,y,1.5\ny,x,2.5\n")
    for question, cause in [
        (("A", "a"), "named twice"),
        (("A", "B", "X"), "Put it in bins"),
        (("A", "Bee"), 'no column "Bee"'),
    ]:
        with pytest.raises(Error, match=cause):
            bneditor.citest(data, *question)


def test_holm():
    # By hand: 4 × .005, 3 × .01, 2 × .03, and .04 raised to the one before it.
    assert holm([0.005, 0.01, 0.03, 0.04]) == pytest.approx([0.02, 0.03, 0.06, 0.06])


def test_the_data_reject_a_missing_arrow_and_seldom_the_true_graph():
    truth = binary("A=.4; B=.5; C|A,B=.9,.6,.4,.1; D|C=.8,.3; E|C=.7,.2; F|D=.6,.3")
    wrong = graph("A>C B>C C>D E D>F")
    samples = [bneditor.sample(truth, 2000, seed) for seed in range(60)]
    audits = [bneditor.check_graph(truth, data) for data in samples]
    assert all(len(each.claims) == 15 - 5 for each in audits)
    assert sum(bool(each.rejected) for each in audits) <= 7
    assert sum(each.claims[0].outcome.p_value < 0.05 for each in audits) > 14
    worst = bneditor.check_graph(wrong, samples[0]).rejected[0]
    assert {worst.first, worst.second} == {"C", "E"}


def test_small_counts_do_not_reject_a_true_graph():
    builder = Builder().add("Z", [*"abcdefgh"])
    for name in "ABCD":
        builder.add(name, [*"1234567"], ["Z"])
    truth = builder.build()
    audits = [bneditor.check_graph(truth, bneditor.sample(truth, 700, seed)) for seed in range(20)]
    assert sum(each.claims[0].outcome.p_value < 0.05 / 6 for each in audits) > 10
    assert sum(bool(each.rejected) for each in audits) <= 2


def test_pairs_behind_a_node_without_a_column():
    truth = binary("U=.5; A|U=.9,.1; B|U=.8,.2; C|B=.7,.1")
    found = bneditor.check_graph(truth, with_gaps(bneditor.sample(truth, 500), 0, hidden="U"))
    assert [(*claim[:3],) for claim in found.claims] == [("C", "A", ["B"])]
    assert found.untested == 1


def test_counts_stand_for_their_cases():
    counted = parsed(KIDNEY)
    rows = [[row] * int(n) for row, n in zip(rows_of(counted), counted.counts, strict=True)]
    cases = {name: [row[name] for row in itertools.chain(*rows)] for name in counted.names}
    question = ("Success", "Treatment", "Size")
    assert bneditor.citest(counted, *question) == pytest.approx(bneditor.citest(cases, *question))
    assert bneditor.learn_graph(counted).score == pytest.approx(bneditor.learn_graph(cases).score)
    empty = Builder().add("Size").add("Success").build()
    assert bneditor.check_graph(empty, counted).claims[0].outcome.cases == 700
