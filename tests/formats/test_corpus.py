"""Real files from other programs, which are kept beside the checkout."""

import itertools
import re

import numpy as np
import pytest

import bneditor
from bneditor import Engine
from bneditor.formats import files, native
from tests.networks import needs_shared
from tests.shared import SHARED

pytestmark = needs_shared
CORPUS = SHARED / "corpus"
# The cause of a refusal; or the number of nodes, and words from each note.
OUTCOMES = {
    "bif/agrum_Pigs.bif": 441,
    "bif/agrum_WaterSprinkler.bif": 4,
    "bif/agrum_asia.bif": 8,
    "bif/agrum_carpo.bif": (61, "noisy-MAX, with each", "no table for"),
    "bif/agrum_dBN.bif": "given a table twice",
    "bif/bcause_asia.bif": 8,
    "bif/course_dog-problem.bif": 5,
    "bif/crema_alloy.bif": 51,
    "bif/evmgroup6_model.bif": 6,
    "bif/javabayes_ASIA.BIF": 8,
    "bif/javabayes_alarm.bif": 37,
    "bif/javabayes_dog-problem.bif": 5,
    "bif/kingkybel_car-starts.bif": 18,
    "bif/pgm-assignment_model.bif": 25,
    "bif/pybn_urn.bif": 5,
    "dagitty/biketheft_dag.txt": (13, "graph alone"),
    "dagitty/bnci_FittedDAG.txt": (32, "coefficients", "graph alone", "two-headed"),
    "dagitty/bnci_do_BMI.txt": (32, "coefficients", "graph alone", "two-headed"),
    "dagitty/education_dag.txt": (22, "graph alone", "two-headed"),
    "dagitty/jupyterlab_car_model_driver.dag": (20, "graph alone"),
    "dne/camml_TestRegression.dne": 8,
    "dne/javabayes_asia.dnet": 8,
    "dne/lagt_Expected_network.dne": 44,
    "dne/makebelieve_Asia.dne": 8,
    "dne/makebelieve_Cancer.dne": (5, "Constants"),
    "dne/rnetica_CostOfTesting.dne": (5, "Constants", "Utilities", "Decisions"),
    "dne/rnetica_DiBello.dne": (2, "Constants", "Equations", "no table for"),
    "dne/rnetica_EMTask1a.dne": (5, "no table for"),
    "dne/rnetica_IRT5P.dne": (6, "Constants", "Equations"),
    "dne/unbbayes_AirID.dne": 11,
    "dne/unbbayes_Challenge_2v5.dne": 28,
    "dne/unbbayes_ChestClinic.dne": 8,
    "dne/unbbayes_LahoreMFrags1.dne": (18, "Constants"),
    "dne/unbbayes_Pathfinder.dne": (135, "Constants", "impossible"),
    "dne/unbbayes_Senegal.dne": 11,
    "dsc/causaliq_abc_dual.dsc": 3,
    "dsc/causaliq_and4_10.dsc": 4,
    "dsc/causaliq_cancer.dsc": 5,
    "dsc/causaliq_covid.dsc": 17,
    "dsc/lagt_BN15a.dsc": 44,
    "dsc/lagt_Expected_network.dsc": 44,
    "dsc/madbayes_asia.dsc": 8,
    "dsc/madbayes_earthquake.dsc": 5,
    "dsc/madbayes_survey.dsc": 6,
    "net/agrum_test2.net": 19,
    "net/agrum_writer.net": (5, "first parent fastest"),
    "net/amidst_CajamarDBN.oobn": (22, "Time slices"),
    "net/amidst_Example_cg.net": 5,
    "net/amidst_Pigs.net": (441, "cp1252"),
    "net/amidst_export_cg.net": 8,
    "net/bnlearn_alarm.net": 37,
    "net/bnlearn_asia.net": 8,
    "net/hugin_chest_clinic.net": 8,
    "net/hugin_golf.net": 8,
    "net/rhugin_test.oobn": (3, "Time slices"),
    "net/samiam_Credit_net.net": 8,
    "net/unbbayes_Cardio7.net": 40,
    "net/unbbayes_ChestClinicNetica.net": 8,
    "net/unbbayes_HumanIdentification.net": 8,
    "net/unbbayes_car_buyer.net": (6, "Utilities", "Decisions"),
    "net/unbbayes_fisherID.net": (10, "Utilities", "Decisions"),
    "pgmx/exampleapi_two-diseases.pgmx": 10,
    "pgmx/om_BN-A-B-C-E.pgmx": 4,
    "pgmx/om_BN-asia.pgmx": 8,
    "pgmx/om_BN-catarnet.pgmx": (65, "Noisy-MIN"),
    "pgmx/om_BN-conditional-gaussian.pgmx": (1, "Conditional Gaussian"),
    "pgmx/om_DAN-reactor.pgmx": "not a Bayesian network",
    "pgmx/om_EmptyNetwork.pgmx": 0,
    "pgmx/om_HeadToHead2.pgmx": 5,
    "pgmx/om_ID-CEA.pgmx": (4, "Distributions", "Utilities", "Decisions"),
    "pgmx/om_ID-tree-add.pgmx": (4, "Distributions", "Utilities", "Decisions"),
    "pgmx/om_MID-Chancellor.pgmx": "time slices",
    "pgmx/om_every-potential.pgmx": "time slices",
    "pgmx/om_ici-reading.pgmx": (9, "Tuning"),
    "pgmx/ros_ActivityRecognition.pgmx": 4,
    "xdsl/agrum_benefits.xdsl": 14,
    "xdsl/bayesianmethods_Decision.xdsl": (7, "Utilities", "Decisions"),
    "xdsl/cat_81.xdsl": (35, "bounds"),
    "xdsl/causaliq_sachs_c.xdsl": 11,
    "xdsl/dcbn_smuggling.xdsl": (4, "Time slices"),
    "xdsl/makebelieve_Asia.xdsl": (8, "GeNIe's node colours and bar-chart"),
    "xdsl/makebelieve_Bunces_Farm.xdsl": (28, "submodels", "colours", "Utilities", "Decisions"),
    "xdsl/makebelieve_Continuous.xdsl": "not linear",
    "xdsl/nba_influence.xdsl": (8, "Utilities", "Decisions"),
    "xdsl/noisymax_CancerMAX.xdsl": 5,
    "xdsl/noisymax_CancerOR2.xdsl": 5,
    "xdsl/noisymax_CancerOR2_CPT.xdsl": 5,
    "xdsl/noisymax_Letters.xdsl": 38,
    "xdsl/problog_HeparII.xdsl": (70, "fault states), node colours and bar-chart"),
    "xdsl/semai_ziegenproblem.xdsl": 6,
    "xdsl/ucu_alarmTest.xdsl": 37,
    "xmlbif/agrum_OilWildcatter.xml": (4, "Utilities", "Decisions"),
    "xmlbif/agrum_alarm.bifxml": 37,
    "xmlbif/agrum_mikailo.bifxml": (22, "percentages", "Utilities", "Decisions"),
    "xmlbif/aispace_BNC.xml": 7,
    "xmlbif/bcause_asia.xml": 8,
    "xmlbif/course_aima-alarm.xml": 5,
    "xmlbif/course_winter.BIFXML": 10,
    "xmlbif/crema_3nodes.xml": 3,
    "xmlbif/javabayes_dog-problem.xml": 5,
    "xmlbif/jayes_JPanel.xml": 41,
    "xmlbif/kingkybel_ASIA.XML": 8,
    "xmlbif/openmarkov_netAB.xml": 2,
    "xmlbif/primo_slippery.xbif": 5,
    "xmlbif/probcog_grades.xml": 11,
    "xmlbif/problog_dog.xml": 5,
    "xmlbif/weka_iris.xml": 5,
}


def load(name):
    return files.load_for_editing(CORPUS / name).model


def test_every_file_has_an_outcome():
    found = {f"{path.parent.name}/{path.name}" for path in CORPUS.glob("*/*")}
    assert {name for name in found if not name.startswith(("csv/", "bnlearn/"))} == set(OUTCOMES)


@pytest.mark.parametrize(("name", "outcome"), OUTCOMES.items(), ids=OUTCOMES)
def test_outcome(name, outcome, application):
    from bneditor.ui.canvas.shapes import layout_sizes

    if isinstance(outcome, str):
        with pytest.raises(bneditor.FileError, match=rf"Line \d+: .*{outcome}"):
            load(name)
        return
    model, notes, *_ = files.load_for_editing(CORPUS / name)
    count, *words = outcome if isinstance(outcome, tuple) else (outcome,)
    assert len(model.network) == count and len(notes) == len(words)
    assert all(word in note for word, note in zip(words, notes, strict=True))
    assert native.read(native.write(model)) == model
    sizes = layout_sizes(model.network)
    for (a, here), (b, there) in itertools.combinations(model.diagram.positions.items(), 2):
        assert any(2 * abs(here[k] - there[k]) > sizes[a][k] + sizes[b][k] for k in (0, 1))


def test_genies_line_breaks():
    notes = load("xdsl/problog_HeparII.xdsl").diagram.notes.values()
    assert any("Agnieszka Onisko.\nThe primary reference" in note.text for note in notes)
    assert "Chest Clinic).\n\nOriginal" in load("xdsl/makebelieve_Asia.xdsl").description


def same_tables(first, second, pairs, tolerance):
    """Table by table, for nodes that are paired; states may be listed the other way round."""
    result = Engine(first).query(), Engine(second).query()
    turned = {
        a: not np.allclose(result[0][a], result[1][b], atol=1e-3)
        or (
            len(result[0][a]) == 2 and (first.states(a)[0] == "yes") and second.states(b)[0] == "no"
        )
        for a, b in pairs.items()
    }
    for a, b in pairs.items():
        twin = second.network.named(b)
        order = [twin.parents.index(second.network.named(pairs[p]).id) for p in first.parents(a)]
        table = twin.table().probabilities.transpose([*order, len(order)])
        table = np.flip(table, [k for k, n in enumerate([*first.parents(a), a]) if turned[n]])
        ours = first.network.named(a).table().probabilities
        np.testing.assert_allclose(table, ours, atol=tolerance, err_msg=a)


ASIA = {
    "asia": "asia|^a$",
    "smoke": "smok|^s$",
    "either": r"either|or.?ca|or lung|tborca|^e$",
    "tub": "tub|^t$",
    "lung": "lung|cancer|^l$",
    "bronc": "bronc|^b$",
    "xray": "ray|^x$",
    "dysp": "dysp|^d$",
}


@pytest.mark.parametrize(
    "name", [name for name in OUTCOMES if re.search("(?i)asia|chest|TestRegr", name)]
)
def test_every_asia_has_the_same_tables(name):
    model, pairs = load(name), {}
    for ours, pattern in ASIA.items():
        free = (each for each in model.names if each not in pairs.values())
        pairs[ours] = next(each for each in free if re.search(pattern, each, re.IGNORECASE))
    same_tables(load("bnlearn/asia.bif"), model, pairs, 1e-6)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("bnlearn/alarm.bif", "net/bnlearn_alarm.net"),
        ("bnlearn/hepar2.bif", "xdsl/problog_HeparII.xdsl"),
        ("bnlearn/pigs.bif", "net/amidst_Pigs.net"),
        ("bnlearn/pigs.bif", "bif/agrum_Pigs.bif"),
        ("bnlearn/survey.bif", "dsc/madbayes_survey.dsc"),
        ("bnlearn/earthquake.bif", "dsc/madbayes_earthquake.dsc"),
        ("bif/course_dog-problem.bif", "bif/javabayes_dog-problem.bif"),
        ("bif/course_dog-problem.bif", "xmlbif/javabayes_dog-problem.xml"),
        ("bif/course_dog-problem.bif", "xmlbif/problog_dog.xml"),
        ("dne/lagt_Expected_network.dne", "dsc/lagt_Expected_network.dsc"),
        ("xdsl/noisymax_CancerOR2_CPT.xdsl", "xdsl/noisymax_CancerOR2.xdsl"),
    ],
)
def test_twins_agree_table_by_table(first, second):
    models = load(first), load(second)
    ours, theirs = (
        {re.sub(r"[\W_]", "", n.identifier or n.name).lower(): n.name for n in each.network}
        for each in models
    )
    assert ours.keys() == theirs.keys()
    same_tables(*models, {ours[key]: theirs[key] for key in ours}, 1e-5)


def test_alarms_with_other_numbers_share_the_graph_and_some_tables_of_several_parents():
    ours = load("bnlearn/alarm.bif")
    for name, alike in (
        ("xmlbif/agrum_alarm.bifxml", "VENTALV"),
        ("bif/javabayes_alarm.bif", "BP"),
    ):
        found = bneditor.compare(ours, load(name), 1e-6)
        assert found.equivalent and not found.tables_not_compared
        assert {alike, "SHUNT", "SAO2"}.isdisjoint(each.node for each in found.different_tables)


@pytest.mark.parametrize(
    "name",
    ["AirID", "Challenge_2v5", "ChestClinic", "LahoreMFrags1", "Pathfinder"],
)
def test_posteriors_are_those_that_netica_saved(name):
    model = load(path := f"dne/unbbayes_{name}.dne")
    result, compared = Engine(model).query(model.findings), 0
    for block in (CORPUS / path).read_text(encoding="cp1252").split("\nnode ")[1:]:
        if (belief := re.search(r"\bbelief = \(([^)]*)\)", block)) and "NATURE" in block:
            saved = [float(each) for each in belief[1].split(",")]
            assert result[block.split()[0]] == pytest.approx(saved, abs=2e-4)
            compared += 1
    assert compared > 5


@pytest.mark.parametrize(
    "name",
    [
        "net/hugin_chest_clinic.net",
        "net/unbbayes_ChestClinicNetica.net",
        "net/samiam_Credit_net.net",
    ],
)
def test_parents_are_above_their_children(name):
    model = load(name)
    at = model.diagram.positions
    downward = [at[child][1] > at[parent][1] for parent, child in model.network.dag.arrows()]
    assert np.mean(downward) > 0.7
