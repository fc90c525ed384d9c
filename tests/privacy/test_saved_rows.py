"""Which rows and aggregates a model's file holds."""

import json
import random
from dataclasses import replace

import jsonschema
import numpy as np
import pytest

import bneditor
from bneditor.bundled import LESSONS, RESOURCES
from bneditor.cli.main import main
from bneditor.editing.nodes import rename_node
from bneditor.editing.reshaping import reshape
from bneditor.editing.states import rename_state
from bneditor.formats import native
from bneditor.model import limits
from bneditor.model.evidence import Observation
from bneditor.model.lesson import Panel, Step
from bneditor.teaching.playback import Projectionist
from bneditor.teaching.redaction import prepare_for_copying, prepare_for_page, prepare_for_saving
from bneditor.teaching.report import Grid
from tests.cases import with_gaps
from tests.hybrids import build, random_specs
from tests.networks import binary
from tests.patients import (
    MARKERS,
    POSTCODES,
    SOURCE,
    count_rows,
    create_counts_step,
    find_markers,
    write_patients,
)

SCHEMA = json.loads((RESOURCES / "model.schema.json").read_text(encoding="utf-8"))


def reopen(model, prepare=prepare_for_saving):
    return native.read(native.write(prepare(model)))


def get_blocks(model):
    frames = Projectionist(model).lesson_frames()
    return [frame.report.blocks for frame in frames if frame.setting.step.shows_data]


def test_rows_are_saved_only_by_choice_and_the_choice_is_remembered(lesson, tmp_path):
    path = tmp_path / "model.json"
    with pytest.warns(bneditor.ConversionWarning, match=rf"{SOURCE} \(150 cases\).*keep_data=True"):
        bneditor.save(lesson, path)
    assert find_markers(path.read_bytes()) == {"zqxsource"}
    assert (bneditor.load(path).data, bneditor.load(path).data_source) == (None, SOURCE)
    jsonschema.validate(json.loads(path.read_bytes()), SCHEMA)
    bneditor.save(lesson, path, keep_data=True)
    bneditor.save(bneditor.load(path), path)
    assert find_markers(path.read_bytes()) == set(MARKERS)
    bneditor.save(bneditor.load(path), path, keep_data=False)
    assert find_markers(path.read_bytes()) == {"zqxsource"}


def test_keeping_too_many_rows_is_refused(lesson, tmp_path):
    model = replace(lesson, data=bneditor.sample(lesson, limits.SAVED_CELLS))
    with pytest.raises(bneditor.TooLargeError, match="100,000 cells"):
        bneditor.save(model, tmp_path / "model.json", keep_data=True)
    assert not (tmp_path / "model.json").exists()


def test_learn_saves_rows_only_with_keep_data(tmp_path):
    data, kept, out = (str(write_patients(tmp_path)), tmp_path / "kept.json", tmp_path / "out.json")
    assert main(["learn", data, str(kept), "--keep-data"]) == 0
    assert bneditor.load(kept).data.rows == 150
    for options in ([], ["--structure", str(kept)]):
        assert main(["learn", data, str(out), *options]) == 0
        assert bneditor.load(out).data is None
    assert main(["learn", data, str(kept), "--structure", str(kept)]) == 0
    assert bneditor.load(kept).data.rows == 150


def test_the_page_of_a_version_1_file_holds_the_shown_counts_alone(lesson, tmp_path, application):
    source, page = tmp_path / "model.json", tmp_path / "page.html"
    bneditor.save(replace(lesson, lesson=lesson.lesson[:1]), source, keep_data=True)
    source.write_text(json.dumps(json.loads(source.read_bytes()) | {"version": 1}))
    assert main(["render", str(source), str(page)]) == 0
    assert not find_markers(page.read_bytes())
    carried, expected = bneditor.load(page), count_rows("Postcode", "Smoker")
    [summary] = carried.aggregates
    [table] = summary.tables
    assert table.counts == tuple((expected[p, "yes"], expected[p, "no"]) for p in POSTCODES)
    assert carried.data is None and carried.network.named("Smoker").distribution.counts is None
    assert get_blocks(carried) == get_blocks(bneditor.load(source))


@pytest.mark.parametrize("seed", range(20))
def test_steps_show_the_same_figures_without_the_rows(seed):
    rng, model = random.Random(seed), build(random_specs(seed))
    data = replace(with_gaps(bneditor.sample(model, 200, seed), 0.1, seed), private=True)
    steps = [Step(panel=Panel.FIT), Step(panel=Panel.FIT, view=(rng.choice([*model.network]).id,))]
    for _ in range(4 if len(model.names) > 1 else 0):
        names = rng.sample(model.names, rng.randint(2, min(4, len(model.names))))
        x, _, *split = map(model.network.named, names)
        observed = [node for node in split if node.states and rng.random() < 0.5]
        evidence = {node.id: Observation(rng.randrange(len(node.states))) for node in observed}
        state = rng.randrange(max(len(x.states), 1))
        steps.append(create_counts_step(model, *names, evidence=evidence, state=state))
    model = replace(model, data=data, lesson=tuple(steps))
    expected = get_blocks(model)
    for prepare in (prepare_for_saving, prepare_for_page, prepare_for_copying):
        reopened = reopen(model, prepare)
        assert reopened.data is None
        assert get_blocks(reopened) == get_blocks(reopen(reopened, prepare_for_page)) == expected


def test_two_steps_are_not_merged_and_a_page_omits_unshown_groups(tmp_path, lesson):
    model = bneditor.Builder().add("Postcode", POSTCODES).add("Smoker", ["yes", "no"])
    model = replace(model.add("HIV", ["pos", "neg"]).build(), data=lesson.data)
    pairs = [("Smoker", "Postcode"), ("Smoker", "HIV")]
    steps = tuple(create_counts_step(model, *pair) for pair in pairs)
    assert [summary.names for summary in reopen(replace(model, lesson=steps)).aggregates] == pairs
    evidence = {model.network.named("Postcode").id: Observation(1)}
    step = create_counts_step(model, "Smoker", "HIV", "Postcode", evidence=evidence)
    [summary] = reopen(replace(model, lesson=(step,)), prepare_for_page).aggregates
    assert [table.group for table in summary.tables] == [(POSTCODES[1],)]


def test_states_that_a_table_pools_are_not_saved():
    states = [f"s{index:02}" for index in range(20)]
    model = bneditor.Builder().add("X", states).add("Y", states).build()
    data = replace(bneditor.sample(model, 500), private=True)
    model = replace(model, data=data, lesson=(create_counts_step(model, "X", "Y", state=7),))
    [summary] = reopen(model).aggregates
    assert summary.x_states == ("s00", "s01", "s07")
    assert np.shape(summary.tables[0].counts) == (13, 4)


def test_saved_figures_follow_renames_but_not_a_changed_graph(lesson):
    def rename(model):
        smoker, postcode = model.network.ids(["Smoker", "Postcode"])
        model = rename_state(rename_node(model, smoker, "Smokes"), smoker, 0, "daily")
        return rename_state(model, postcode, 1, "North")

    reopened = reopen(lesson)
    assert get_blocks(reopen(rename(reopened))) == get_blocks(rename(lesson))
    smoker, postcode = reopened.network.ids(["Smoker", "Postcode"])
    projectionist = Projectionist(reshape(reopened, {}, {smoker: (postcode,)}))
    counts, fit = projectionist.lesson_frames()
    assert any(isinstance(block, Grid) for block in counts.report.blocks)
    assert [block.text for block in fit.report.blocks] == [
        "The data for this step are not available."
    ]
    assert "Step 2: The graph has changed" in projectionist.problems[0]


def test_an_error_does_not_quote_the_data_in_an_export(lesson, tmp_path, application):
    model = binary("A=.5; B=.5")
    model = replace(model, data=lesson.data, lesson=(Step(panel=Panel.FIT),))
    [note] = bneditor.render_page(model, tmp_path / "page.html")
    assert "Zqxcolumn" in note and not find_markers((tmp_path / "page.html").read_bytes())


def test_typed_counts_go_with_a_page_only_if_it_shows_them_all():
    seaside = bneditor.load(LESSONS["Seaside and hips"])
    assert reopen(seaside, prepare_for_page) == reopen(seaside, prepare_for_copying) == seaside
    shortened = replace(seaside, lesson=seaside.lesson[:4])
    assert reopen(shortened, prepare_for_copying) == shortened
    carried = reopen(shortened, prepare_for_page)
    assert carried.data is None and get_blocks(carried) == get_blocks(shortened)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"state": "maybe"}, '"state" must be one of'),
        ({"tables": [{"counts": [[1]]}]}, "must have the shape"),
        ({"tables": [{"counts": [[0, 0]] * len(POSTCODES)}]}, "at least one case"),
        ({"tables": [{"counts": [[-1, 2]] * len(POSTCODES)}]}, ">= 0"),
        ({"rows": []}, "unknown field"),
    ],
)
def test_damaged_aggregates_are_refused(lesson, change, cause):
    fields = json.loads(native.write(prepare_for_saving(lesson)))
    fields["aggregates"][0] |= change
    with pytest.raises(bneditor.FileError, match=rf"aggregates\[0\].*{cause}"):
        native.read(json.dumps(fields).encode())


def test_a_saved_graph_test_follows_the_graph_and_the_data(lesson):
    smoker, postcode = lesson.network.ids(["Smoker", "Postcode"])
    variants = [
        (lesson, [150]),
        (replace(lesson, data=lesson.data.taking(slice(100))), [100]),
        (reshape(lesson, {}, {smoker: (postcode,)}), []),
        (lesson, [150]),
    ]
    for model, expected in variants:
        summary = reopen(model).aggregates[-1]
        claims = (*summary.rejected, *summary.not_rejected)
        assert [claim.test.cases for claim in claims] == expected
