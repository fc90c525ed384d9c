"""Files for other programs: what comes back, what is said to be lost, and what the peers read."""

import importlib.util
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.formats import files
from tests import hybrids
from tests.benchmarks import peers
from tests.networks import brute_force, random_model, read_model

WITH_NUMBERS = [".bif", ".xmlbif", ".xdsl", ".net"]
NAMES = [
    "a b",
    "a_b",
    "A_B",
    "default",
    "1st",
    'Größe "x"; {y} | 5%',
    "雨",
    "</NAME> & \\n",
    "node",
]
STATES = ["<7.5", ">=7.5", "0", "a, (b) // c", "table"]


def through(model, suffix):
    data, notes = files.encode(model, f"out{suffix}")
    return read_model(data), " ".join(notes)


def awkward(quote='"'):
    builder = Builder(
        f"A {quote}title; with {{variable}} marks", "Line one.\nLine two: 5%.", "A. Author"
    )
    names = [name.replace('"', quote) for name in NAMES]
    for at, name in enumerate(names):
        table = [[0.1 + 0.05 * k, 0.2, 0.3, 0.4 - 0.05 * k, 0] for k in range(5 if at else 1)]
        about = {
            "description": f"About {name}",
            "position": (400 * at, 300 * (at % 2)),
            "latent": at == 3,
        }
        builder.add(name, STATES, names[at - 1 : at], table, **about)
    return builder.build()


@pytest.mark.parametrize("suffix", [*WITH_NUMBERS, ".bif.gz"])
def test_any_name_comes_back_with_its_description_and_place(suffix):
    back, _ = through(awkward(), suffix)
    model = awkward()
    assert (back.title, back.description, back.author) == (
        model.title,
        model.description,
        model.author,
    )
    assert [replace(node, identifier="") for node in back.network] == list(model.network)
    [(left, top), *others] = back.diagram.positions.values()
    assert [(x - left, y - top) for x, y in others] == [*model.diagram.positions.values()][1:]


@pytest.mark.parametrize("suffix", WITH_NUMBERS)
@pytest.mark.parametrize("seed", range(12))
def test_every_kind_keeps_its_posteriors_or_is_said_to_be_left_out(suffix, seed):
    model = hybrids.build(hybrids.random_specs(seed, 5, 3))
    back, notes = through(model, suffix)
    ours, theirs = Engine(model).query(), Engine(back).query()
    for name in model.names:
        if model.states(name):
            found = dict(zip(back.states(name), theirs[name], strict=True))
            assert [found[state] for state in model.states(name)] == pytest.approx(ours[name])
        elif suffix in (".xdsl", ".net"):
            assert theirs[name].is_close(ours[name])
        else:
            assert name not in back.names and f'"{name}"' in notes


def test_a_noisy_or_of_forty_causes_stays_compact_in_xdsl_and_is_too_large_for_bif():
    builder, causes = Builder(), {f"C{at}": 0.1 for at in range(40)}
    for name in causes:
        builder.add(name)
    model = builder.add("E", ["no", "yes"], noisy={"causes": causes}).build()
    back, notes = through(model, ".xdsl")
    assert Engine(back).query()["E"][back.states("E").index("no")] == pytest.approx(0.95**40)
    assert "reordered" in notes
    with pytest.raises(bneditor.TooLargeError, match='"E"'):
        through(model, ".bif")


def test_exports_say_what_they_cannot_hold(tmp_path):
    coins = bneditor.load(LESSONS["Two coins and their sum"])
    with pytest.warns(bneditor.ConversionWarning) as warned:
        bneditor.save(coins, tmp_path / "coins.net")
    assert "does not hold the lesson" in str(warned[0].message)
    assert 'full tables: "Sum"' in str(warned[1].message)
    assert "the states and probabilities" in files.encode(coins, "a.dot")[1][0]
    with pytest.raises(bneditor.FileError, match="must end in"):
        bneditor.save(coins, tmp_path / "coins.dne")


def test_dagitty_keeps_the_graph():
    back, notes = through(model := awkward(), ".dag")
    assert (
        back.names == [name.replace("\\", "/").replace("node", "node_") for name in NAMES]
        and "changed" in notes
    )
    assert back.network.dag.parents == model.network.dag.parents
    assert back.network.latent == model.network.latent


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_names_as_they_are():
    data, _ = files.encode(awkward(), "a.dot")
    picture = subprocess.run(["dot", "-Tsvg"], input=data, capture_output=True, check=True).stdout
    assert sorted(
        each.text for each in ElementTree.fromstring(picture).iterfind(".//{*}text")
    ) == sorted(NAMES)


@pytest.mark.parametrize(
    ("peer", "ours", "theirs"),
    [
        ("pyagrum", [".bif", ".bifxml", ".net"], [".bif", ".bifxml", ".net", ".xdsl"]),
        ("pgmpy", [".bif", ".bifxml", ".xdsl"], [".bif", ".bifxml", ".net", ".xdsl"]),
    ],
)
def test_the_peers_read_ours_and_we_read_theirs(peer, ours, theirs, tmp_path):
    if not importlib.util.find_spec(peer):
        pytest.skip(f"{peer} is not installed")
    models = [bneditor.load(EXAMPLES["Asia"]), bneditor.load(EXAMPLES["Student"]), awkward()]
    models += [random_model(seed, most_nodes=6, zeros=0) for seed in range(3)]
    jobs, checks = [], []
    for number, model in enumerate(models):
        if min(len(model.states(name)) for name in model.names) == 1:
            continue  # pyAgrum has no variable of one state
        last = model.names[-1]
        plain = Engine(model).query({last: model.states(last)[0]})
        expected = plain if number == 2 else brute_force(model, {last: model.states(last)[0]})[1]
        for suffix in ours:
            path = tmp_path / f"{number}{suffix}"
            path.write_bytes(files.encode(model, path)[0])
            ids = {node.name: node.identifier or node.name for node in bneditor.load(path).network}
            again = [
                str(tmp_path / f"{number}-theirs{each}") for each in theirs if suffix == ".bif"
            ]
            jobs.append((str(path), {ids[last]: 0}, again))
            checks.append((ids[last], {ids[name]: expected[name] for name in model.names[:-1]}))
    answers = peers.ask("tests.formats.peer", {"peer": peer, "files": jobs}, may_fail=False)
    assert len(answers) >= 9
    for (_, _, again), (last, expected), answer in zip(jobs, checks, answers, strict=True):
        backs = (files.load_for_editing(path).model for path in again)
        for found in (answer, *(Engine(m).query({last: m.states(last)[0]}) for m in backs)):
            for name, values in expected.items():
                assert found[name] == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize("suffix", WITH_NUMBERS)
def test_rows_that_are_not_set_are_said_to_be_uniform(suffix):
    back, notes = through(Builder().add("A").build(), suffix)
    assert "were written as uniform: " in notes
    assert Engine(back).query()["A"].tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("attribute", "colour", "lost"),
    [
        ('diagtype="auxiliary"', "E5F6F7", None),
        ('diagtype="target"', "e5f6f7", "fault states) and bar-chart displays are not kept"),
        ("", "ff0000", "GeNIe's node colours and bar-chart displays are not kept"),
    ],
)
def test_what_genie_adds_to_our_file_is_noted_unless_it_is_a_default(attribute, colour, lost):
    text = files.encode(Builder().add("A").add("B").build(), "out.xdsl")[0].decode()
    text = text.replace("<cpt ", f"<cpt {attribute} ", 1).replace("e5f6f7", colour, 1)
    notes = files.read(text.replace("<outline", '<barchart active="true"/><outline').encode())[1]
    assert [lost in note for note in notes] == [True] * bool(lost)
