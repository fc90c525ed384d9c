"""DOT, Tetrad's graph text, dagitty's other syntaxes, UAI, and formats that are refused by name."""

import itertools
import math
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.formats import files
from tests.networks import needs_shared, read_model, rows
from tests.shared import SHARED

FAULTS = Path(__file__).parents[1] / "faults"
OTHER_FORMATS = SHARED / "corpus-extended" / "other"
TETRAD = """Graph Nodes:
a;b;(L);c

Graph Edges:
1. a --> b dd nl
2. c <-- b
3. L --> c [L --> c]:0.9;[no edge]:0.1;

Graph Attributes:
Score: -12.5
"""
UAI = "BAYES\n3\n2 3 2\n3\n1 0\n1 1\n3 0 1 2\n\n2 .2 .8\n3 .5 .3 .2\n12\n" + (
    ".9 .1 .8 .2 .6 .4 .4 .6 .3 .7 .1 .9\n"
)


def list_arrows(model):
    return sorted(f"{parent}>{name}" for name in model.names for parent in model.parents(name))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("d_bare.dag", ["A>B", "B>C"]), ("d_legacy.dag", ["A>B"]), ("graph.dot", ["a>b"])],
)
def test_graph_file_opens(name, expected):
    assert list_arrows(files.load_for_editing(FAULTS / name).model) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("strict digraph G { a -> b -> c; a -> b }", "a>b b>c"),
        ("// note\n#line\nDiGraph { /* x -> y */ a:p:n -> {b; c} [color=red][w=1] }", "a>b a>c"),
        ('digraph { subgraph cluster_0 { label="x"; a b } -> c; rankdir=LR }', "a>c b>c"),
        ("digraph { a -> b [dir=back]; b -> c [style=invis] }", "b>a"),
        ('digraph { edge [dir=none] { edge [dir=forward] "a" -> b } }', "a>b"),
        ("digraph { a -> b [dir=both, arrowtail=normal, arrowhead=none] }", "b>a"),
        ("graph { a -- b [dir=forward] }", "a>b"),
        ('digraph { node [label="\\N"]; 0 [label=X]; 1 [label=<<b>Y</b>>]; 0->1->é }', "X>Y Y>é"),
        (
            'digraph { "a" + "b" -> "http://x" -> nodes -> "node" }',
            "ab>http://x http://x>nodes nodes>node",
        ),
        ('digraph network { variable -> dag [label="dag {"] }', "variable>dag"),
        ("digraph { a, b -> c, d [color=red, w=1; x=2]; e; };", "a>c a>d b>c b>d"),
        ("digraph { subgraph s {a} subgraph s {b} -> c; {d} {e} -> c }", "a>c b>c e>c"),
        ("digraph { edge [arrowhead=vee, arrowtail=inv]; a -> b }", "a>b"),
        ("digraph { a [label=<Wet<br/>grass>]; a -> b }", "Wet grass>b"),
        ("X [exposure]\nY [outcome]\nX -> Y; Z -> {X Y}", "X>Y Z>X Z>Y"),
        ("A <- B -> C", "B>A B>C"),
        ("a%2Bb 1\nB U\nC O\n\na%2Bb B @0.5,1 C\nB C", "B>C a+b>B a+b>C"),
        (TETRAD, "L>c a>b b>c"),
        (TETRAD.replace("a;b;(L);c", "a,b,(L),c"), "L>c a>b b>c"),
        (TETRAD.replace("a;b;(L);c", "a b (L) c").replace("3. L", "3. (L)"), "L>c a>b b>c"),
        ("Graph Nodes:\nA;A B;C\n\nGraph Edges:\n1. C --> A B dd nl", "C>A B"),
    ],
)
def test_graph_syntax(text, expected):
    assert " ".join(list_arrows(read_model(text.encode()))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("digraph { a -> b [dir=both] }", ["a ↔ b"]),
        ('digraph { U [observed="no"]; U -> b }', ["U"]),
        ('digraph { U [label="Unobserved Confounders"]; U -> b }', ["Unobserved Confounders"]),
        ("digraph { a, b [style=dashed]; a -> c }", ["a", "b"]),
        ("A E @0,0\nU U @1,1\n\nU A", ["U"]),
        (TETRAD.replace("a --> b", "a <-> b"), ["L", "a ↔ b"]),
    ],
)
def test_latent_nodes(text, expected):
    network = read_model(text.encode()).network
    assert network.names(network.latent) == expected


def test_dot_export_reopens_with_its_names():
    names = ['5" pipe', "a\\N & b\\n &amp;", "雨 {", "<b>"]
    builder = Builder("Title", "Two\nlines")
    for index, name in enumerate(names):
        builder.add(name, parents=names[:index], description=name, latent=index == 1)
    model = builder.build()
    reopened = read_model(files.encode(model, "out.dot")[0])
    assert (reopened.title, reopened.description) == (model.title, model.description)
    assert reopened.network == model.network


def test_uai_has_the_last_variable_fastest():
    loaded = files.read(UAI.encode())
    assert (loaded.model.parents("v2"), loaded.notes) == (["v0", "v1"], [])
    assert rows(loaded.model, "v2")[:, 0].tolist() == [0.9, 0.8, 0.6, 0.4, 0.3, 0.1]


def test_uai_from_pyagrum_has_the_first_parent_fastest():
    """The layout is that of pyAgrum 3.3.1's writer."""
    text = (
        "BAYES\n3\n2 3 2 \n3\n1 0   # A\n1 1   # B\n3 0 1 2   # C\n\n2 .2 .8\n3 .5 .3 .2\n12\n"
        ".9 .1 .4 .6 .8 .2 .3 .7 .6 .4 .1 .9\n"
    )
    assert rows(read_model(text.encode()), "C")[:, 0].tolist() == [0.9, 0.8, 0.6, 0.4, 0.3, 0.1]


@pytest.mark.parametrize("seed", range(20))
def test_markov_file_of_families_keeps_its_joint_distribution(seed):
    rng = random.Random(seed)
    sizes, order = [rng.randint(2, 3) for _ in range(5)], rng.sample(range(5), 5)
    scopes = [[*rng.sample(order[:rank], min(rank, 2)), order[rank]] for rank in range(5)]
    shapes = [[sizes[index] for index in scope] for scope in scopes]
    tables = [np.random.default_rng(seed).random(shape) for shape in shapes]
    tables[-1][0] = 0
    lines = [[5], sizes, [5], *([len(scope), *scope] for scope in scopes)]
    lines += [[table.size, *table.ravel().tolist()] for table in tables]
    text = "MARKOV\n" + "\n".join(" ".join(map(str, line)) for line in lines)
    engine = Engine(read_model(text.encode()))
    joint = np.einsum(*itertools.chain(*zip(tables, scopes, strict=True)), [*range(5)])
    for states in rng.sample([*map(tuple, np.argwhere(joint))], 5):
        result = engine.query({f"v{index}": f"s{state}" for index, state in enumerate(states)})
        assert math.exp(result.log_evidence) == pytest.approx(joint[states] / joint.sum())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph {\na -- b }", "Line 2: a -- b has no direction"),
        ("digraph { a -> b [dir=both arrowtail=odot] }", "a o-> b has no direction"),
        ("digraph { a -> b; b -> a }", "cycle"),
        ("digraph { a -> b", "ends inside"),
        pytest.param("digraph { a " + "/* " * 50_000, "ends inside", id="unclosed comments"),
        ("digraph { a => b }", "Line 1: unexpected text"),
        ("digraph { a -> ; }", "Line 1: expected"),
        ("A E @0,0\n\nA B", 'Line 3: "B" is not a declared'),
        (TETRAD.replace("a --> b", "a --- b"), "Line 5: a --- b has no direction"),
        (TETRAD.replace("a --> b", "a --> z"), 'Line 5: "z" is not a declared'),
        (TETRAD.replace("a --> b", "a b"), "Line 5: expected an edge"),
        ("MARKOV 2 2 2 1 2 0 1 4 1 2 3 4", "Markov network"),
        ("MARKOV 2 2 2 2 2 0 1 2 1 0 4 1 2 3 4 4 1 2 3 4", "Markov network"),
        (UAI.replace(".5 .3", ".6 .3"), 'Line 10: Node "v1", row 1: the row sums to 1.1'),
        (UAI.replace("3 0 1 2", "3 0 1 3"), "Line 7: expected a variable's index from 0 to 2"),
        (UAI[:-7], "expected 12 numbers but found 10"),
        (UAI + "0.5", "text follows"),
        ("See the arrow A -> B", "known format"),
        ((FAULTS / "tiny.elv").read_text(), "Elvira.*OpenMarkov"),
        ('{"model": {"settings": {}, "networks": []}}', "AgenaRisk"),
        ("net Asia\n{\n HEADER =\n { ID = Asia; };\n};", "DSL.*xdsl"),
        ('<?xml version="1.0"?>\n<graphml xmlns="x"></graphml>', "GraphML.*DOT"),
        ("graph [\n directed 1\n]", "GML.*DOT"),
        ("<ANALYSISNOTEBOOK></ANALYSISNOTEBOOK>", "MSBNx"),
    ],
)
def test_refusal_names_the_cause(text, message):
    with pytest.raises(bneditor.Error, match=message):
        read_model(text.encode())


def test_pickle_is_refused_by_name():
    with pytest.raises(bneditor.FileError, match="pickle"):
        read_model(pickle.dumps({"nodes": ["A"]}))


@needs_shared
@pytest.mark.parametrize(
    ("pattern", "node_count"), [("*.dot", 4), ("*.graph.txt", 11), ("*.uai", 37)]
)
def test_public_file_opens(pattern, node_count):
    [path] = OTHER_FORMATS.glob(pattern)
    assert len(files.load_for_editing(path).model.network) == node_count


@needs_shared
@pytest.mark.parametrize(("pattern", "name"), [("*.elv", "Elvira"), ("*.cmpx", "AgenaRisk")])
def test_public_file_is_refused_by_name(pattern, name):
    [path] = OTHER_FORMATS.glob(pattern)
    with pytest.raises(bneditor.FileError, match=f"This is an {name}"):
        bneditor.load(path)
