import itertools
import math
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import bneditor
from bneditor import Builder, CycleError, Error
from bneditor.data.pc import pc_pattern
from bneditor.data.scores import Score, Scorer
from bneditor.data.searching import Method, Rules, pattern_of
from tests.benchmarks.peers import ask
from tests.cases import SEASIDE, arrows, cells, parsed, with_gaps
from tests.hybrids import build, random_specs
from tests.networks import binary, graph, needs_shared, random_model
from tests.shared import SHARED

TRUTH = binary("A=.4; B=.5; C|A,B=.9,.6,.4,.1; D|C=.8,.3; E=.5; F|E=.7,.2")
CORPUS = SHARED / "corpus" / "csv"


def by_the_book(data, child, parents, score="BIC"):
    """One family's score, from the definitions."""
    values, size = cells(data), len(data.column(child).states)
    switches = [p for p in parents if data.column(p).states]
    combinations = math.prod(len(data.column(p).states) for p in switches)
    keys = [tuple(values[p][row] for p in switches) for row in range(data.rows)]
    price, total = math.log(data.rows) / 2, 0
    for key in set(keys):
        members = [row for row in range(data.rows) if keys[row] == key]
        own = [values[child][row] for row in members]
        if not size:
            design = [[1, *(values[p][r] for p in parents if p not in switches)] for r in members]
            rest = own - design @ np.linalg.lstsq(design, own)[0]
            total += stats.norm.logpdf(rest, 0, rest.std()).sum()
        elif score == "BIC":
            total += sum(n * math.log(n / len(own)) for n in Counter(own).values())
        else:
            row, cell = 2 / combinations, 2 / combinations / size
            total += math.lgamma(row) - math.lgamma(row + len(own))
            total += sum(math.lgamma(cell + n) - math.lgamma(cell) for n in Counter(own).values())
    free = size - 1 if size else len(parents) - len(switches) + 2
    return total - price * combinations * free * (score == "BIC" or not size)


@pytest.mark.parametrize("seed", range(24))
def test_scores_follow_their_definitions(seed):
    model = build(random_specs(seed, kinds=["table"])) if seed % 2 else random_model(seed, 12)
    data, rng = bneditor.sample(model, 400, seed), random.Random(seed)
    score = ["BIC", "BDeu"][seed % 3 == 0]
    for child, column in enumerate(data.columns):
        legal = [at for at, c in enumerate(data.columns) if c.states or column.continuous]
        legal.remove(child)
        parents = frozenset(rng.sample(legal, min(len(legal), rng.randint(0, 2))))
        together = Scorer(data.columns, None, Score(score), 2).additions(child, parents)
        for added in set(legal) - parents:
            alone = Scorer(data.columns, None, Score(score), 2).family(child, parents | {added})
            assert together[added] == pytest.approx(alone)
            if alone > -math.inf:
                names = [data.names[at] for at in (*parents, added)]
                assert alone == pytest.approx(
                    by_the_book(data, column.name, names, score),
                    1e-3 if column.continuous else 1e-9,
                )


def test_bic_agrees_with_pyagrum(tmp_path):
    bneditor.save_data(data := bneditor.sample(TRUTH, 500), path := tmp_path / "cases.csv")
    theirs = ask("tests.data.peer", {"data": str(path), "child": "C", "parents": ["A", "B"]}, False)
    assert Scorer(data.columns, None).family(2, frozenset([0, 1])) == pytest.approx(theirs)


def all_graphs(count):
    pairs = list(itertools.combinations(range(count), 2))
    for ways in itertools.product((0, 1, -1), repeat=len(pairs)):
        chosen = [pair[::way] for pair, way in zip(pairs, ways, strict=True) if way]
        if nx.is_directed_acyclic_graph(nx.DiGraph(chosen)):
            yield frozenset(chosen)


def parents_in(chosen, count):
    return [frozenset(a for a, b in chosen if b == node) for node in range(count)]


def signature(chosen):
    links = frozenset(map(frozenset, chosen))
    meetings = itertools.permutations(chosen, 2)
    return links, frozenset(
        (a, c, b) for (a, c), (b, d) in meetings if c == d and {a, b} not in links
    )


FOUR = list(all_graphs(4))


@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_the_best_of_all_graphs_that_keep_the_rules(seed):
    rng = np.random.default_rng(seed)
    builder, order = Builder(), rng.permutation(4)
    for at, node in enumerate(order):
        above = [str(p) for p in order[:at] if rng.random() < 0.7]
        builder.add(str(node), ["a", "b"], above, rng.dirichlet([0.6, 0.6], 2 ** len(above)))
    data = bneditor.sample(builder.build(), 500, seed)
    required, forbidden = [("0", "1")] * (seed % 2), [("2", "3"), ("1", "2")] * (seed % 3 > 0)
    families = {
        (node, parents): by_the_book(data, str(node), [*map(str, parents)])
        for node, parents in {each for g in FOUR for each in enumerate(parents_in(g, 4))}
    }
    named = ((g, {(str(a), str(b)) for a, b in g}) for g in FOUR)
    legal = [g for g, each in named if each >= set(required) and each.isdisjoint(forbidden)]
    best = max(sum(map(families.get, enumerate(parents_in(g, 4)))) for g in legal)
    for method in ("tabu", "hill-climbing", "pc"):
        found = bneditor.learn_graph(data, method=method, required=required, forbidden=forbidden)
        assert arrows(found.model) >= set(required)
        assert arrows(found.model).isdisjoint(forbidden)
        assert found.score == pytest.approx(best) if method == "tabu" else found.score < best + 1e-6


def test_open_links_are_those_that_differ_among_equivalent_graphs():
    classes = {}
    for each in FOUR:
        classes.setdefault(signature(each), []).append(each)
    anything = ~np.eye(4, dtype=bool)
    for members in classes.values():
        for chosen, size in itertools.product(members, (0, 1)):
            required = sorted(chosen)[:size]
            rivals = [each for each in members if each >= set(required)]
            wanted = {tuple(sorted(a)) for a in chosen if any(a not in each for each in rivals)}
            assert (
                set(pattern_of(parents_in(chosen, 4), Rules(required, anything)).undirected)
                == wanted
            )


@pytest.mark.parametrize("seed", range(40))
def test_pc_with_a_perfect_test_finds_the_class(seed):
    rng, truth = random.Random(seed), nx.DiGraph()
    truth.add_nodes_from(order := rng.sample(range(8), 8))
    for at, node in enumerate(order):
        truth.add_edges_from((p, node) for p in rng.sample(order[:at], min(at, rng.randint(0, 3))))
    anything = ~np.eye(8, dtype=bool)
    pattern = pc_pattern(lambda a, b, z: nx.is_d_separator(truth, a, b, set(z)), 0.05, (), anything)
    assert (
        pattern.undirected == pattern_of(parents_in(truth.edges, 8), Rules((), anything)).undirected
    )
    pattern.complete(lambda *_: True)
    found = [(a, b) for b, parents in pattern.parents.items() for a in parents]
    assert signature(found) == signature(truth.edges)


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("how", [{}, {"score": "bdeu"}, {"method": "pc", "level": 0.001}])
def test_the_true_class_comes_back(how, gaps):
    found = bneditor.learn_graph(with_gaps(bneditor.sample(TRUTH, 4000, 1), gaps), **how)
    assert signature(arrows(found.model)) == signature(arrows(TRUTH))
    assert [set(arrow) for arrow in found.unoriented] == [{"E", "F"}]


@pytest.mark.parametrize("method", ["tabu", "pc"])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_a_graph_of_numbers_and_states(method, gaps):
    truth = Builder().add("S", ["a", "b"]).add("X", gaussian={"sd": 1}).add("Y", gaussian={"sd": 2})
    truth.add("Z", parents=["X", "Y"], gaussian={"sd": 1, "weights": {"X": 1, "Y": -0.5}})
    rows = [{"sd": 1, "intercept": at, "weights": {"Z": 0.8}} for at in (0, 2)]
    truth = truth.add("W", parents=["S", "Z"], gaussian=rows).build()
    data = with_gaps(bneditor.sample(truth, 1500, 3), gaps)
    found = bneditor.learn_graph(data, method=method, level=0.001 if method == "pc" else None)
    assert (arrows(found.model), found.unoriented) == (arrows(truth), [])


@pytest.mark.parametrize("seed", range(5))
def test_tan_is_the_heaviest_tree_of_conditional_information(seed):
    data = bneditor.sample(TRUTH, 300, seed)
    rest, complete = [name for name in data.names if name != "D"], nx.Graph()
    for a, b in itertools.combinations(rest, 2):
        complete.add_edge(a, b, weight=bneditor.citest(data, a, b, "D").statistic)
    star = arrows(bneditor.learn_graph(data, method="naive-bayes", target="d").model)
    tree = arrows(bneditor.learn_graph(data, method="tan", target="D").model) - star
    assert star == {("D", name) for name in rest}
    assert set(map(frozenset, tree)) == set(
        map(frozenset, nx.maximum_spanning_tree(complete).edges)
    )
    assert len({head for _, head in tree}) == len(tree)


def test_a_proposal_against_the_drawn_graph():
    drawn = graph("C>A B>C E>D Hidden>B C>Below")
    found = bneditor.learn_graph(bneditor.sample(TRUTH, 4000, 1), drawn, required=[("e", "f")])
    assert (found.added, found.reversed) == ([("C", "D"), ("E", "F")], [("A", "C")])
    assert set(found.removed) == {("E", "D"), ("Hidden", "B")}
    assert (found.unoriented, found.model.parents("Below")) == ([], ["C"])


@pytest.mark.parametrize("method", ["tabu", "pc"])
@pytest.mark.parametrize(
    "drawn", ["Seaside>Old>Bad_hip", "Bad_hip>Old>Seaside", "Old>Seaside Old>Bad_hip"]
)
def test_an_arrow_that_could_point_either_way_stays_as_drawn(method, drawn):
    found = bneditor.learn_graph(parsed(SEASIDE), graph(drawn), method=method)
    assert arrows(found.model) == arrows(graph(drawn))


def test_counts_do_not_decide_the_seaside_arrows():
    found = bneditor.learn_graph(parsed(SEASIDE))
    assert {frozenset(a) for a in found.unoriented} == {
        frozenset(["Old", n]) for n in ("Seaside", "Bad hip")
    }
    assert found.model.network.parameter_count == 5


def test_rules_may_come_from_an_iterator():
    required = zip(["Seaside"], ["Bad hip"], strict=True)
    found = bneditor.learn_graph(parsed(SEASIDE), required=required)
    assert ("Seaside", "Bad hip") in arrows(found.model)


def test_rules_that_cannot_be_kept():
    data = parsed("A,B,X\nx,y,1.5\ny,x,2.5\n")
    with pytest.raises(CycleError):
        bneditor.learn_graph(data, required=[("A", "B"), ("B", "A")])
    for how, cause in [
        ({"required": [("A", "B")], "forbidden": [("A", "B")]}, "both required and forbidden"),
        ({"required": [("X", "A")]}, "from numbers to states"),
        ({"required": [("A", "X")]}, "too few cases"),
        ({"required": ("A", "B")}, "as pairs"),
        ({"method": "tan"}, "need a target"),
        ({"method": "tan", "target": "X"}, "holds numbers"),
        ({"pseudocount": -1}, "pseudocount"),
    ]:
        with pytest.raises(Error, match=cause):
            bneditor.learn_graph(data, **how)


@pytest.mark.parametrize("seed", range(30))
def test_any_small_data_learn_by_any_method(seed):
    data = bneditor.sample(build(random_specs(seed)), [1, 2, 5, 30][seed % 4], seed)
    data, method = with_gaps(data, 0.3 * (seed % 3 == 0), seed), [*Method][seed % 5]
    target = next(c.name for c in data.columns if c.states) * method.classifies
    found = bneditor.learn_graph(data, method=method, target=target)
    assert bneditor.Engine(found.model).query().possible


def test_work_can_be_abandoned():
    shares = []

    def listen(share):
        shares.append(share)
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bneditor.learn_graph(bneditor.sample(TRUTH, 500), progress=listen)
    assert shares == sorted(shares)
    assert len(set(shares)) > 20


@needs_shared
@pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning")
@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.csv")), ids=lambda path: path.stem)
def test_public_data_load_and_learn(path):
    data = bneditor.read_data(path)
    assert data.cases == len(path.read_text().splitlines()) - 1
    model = bneditor.learn_graph(data).model
    assert model.network.arrow_count >= len(data.columns) - 1
    assert bneditor.Engine(model).query().possible


@needs_shared
def test_the_graph_that_made_bnlearns_gaussian_data():
    found = bneditor.learn_graph(CORPUS / "gaussian.test.csv").model
    assert signature(arrows(found)) == signature(arrows(graph("A>C B>C B>D A>F D>F E>F G>F")))
