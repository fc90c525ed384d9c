"""The numbers that the window paints, against books and brute force."""

import random
from dataclasses import replace

import pytest

import bneditor
from bneditor import Builder
from bneditor.bundled import LESSONS
from bneditor.model.evidence import resolve
from bneditor.notation import Notation
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.kit.text import draw_number
from tests.driver import SHIFT
from tests.networks import K, binary, brute_force, random_evidence, random_model
from tests.painted_text import (
    capture_sheet,
    capture_widget,
    group_rows,
    is_rounded_from,
    read_node_probabilities,
    read_pieces,
    select_texts,
)


def read_card(ui, name):
    """Return the texts that the view paints inside the node's card."""
    rect = ui.canvas.mapFromScene(scene_rect(ui.item(name))).boundingRect()
    return select_texts(capture_widget(ui.canvas.viewport()), rect)


def read_sheet_rows(ui):
    return group_rows(capture_sheet(ui.sheet))


def read_live_bars(ui):
    """Return the (state, number) rows of the Live tab's list of posteriors, by node name."""
    rows, name = {}, None
    for piece, text in read_pieces(ui.sheet):
        if isinstance(piece.key, tuple) and piece.key[0] == "all":
            rows[name := text] = []
        elif name:
            rows[name].append(tuple(text.rsplit(" ", 1)))
    return rows


def read_table(ui, name):
    """Open the node's table, and return the painted rows of its cells."""
    ui.double_click(ui.name(name))
    return group_rows(capture_widget(ui.grid.viewport()))


def check_canvas_bars(ui):
    ui.show(binary(K))
    ui.click(ui.state("C", "T"))
    assert read_card(ui, "A") == ["A", "T", "45.8%", "F", "54.2%"]  # .162 / .354


def check_live_bars(ui):
    ui.show(binary(K))
    assert read_live_bars(ui)["C"] == [("T", "35.4%"), ("F", "64.6%")]


def check_explain_grid(ui):
    ui.show(binary("A=.2; B|A=.9,.3"))
    ui.click(ui.name("A"))
    ui.command("explain graph against numbers")
    ui.click(ui.name("B"), SHIFT)
    rows = read_sheet_rows(ui)
    start = rows.index(["A", "B", "joint", "product"]) + 1
    assert rows[start : start + 4] == [  # P(B = T) = .42
        ["T", "T", "0.18", "0.084", "≠"],
        ["T", "F", "0.02", "0.116", "≠"],
        ["F", "T", "0.24", "0.336", "≠"],
        ["F", "F", "0.56", "0.464", "≠"],
    ]


def check_table_cells(ui):
    ui.show(binary(K))
    assert read_table(ui, "C") == [["0.9", "0.1"], ["0.6", "0.4"], ["0.3", "0.7"], ["0.1", "0.9"]]


@pytest.mark.parametrize(
    ("check", "module"),
    [
        (check_canvas_bars, "bneditor.ui.canvas.card_painter"),
        (check_live_bars, "bneditor.ui.panels.sheet.bars"),
        (check_explain_grid, "bneditor.ui.panels.explain.figures"),
        (check_table_cells, "bneditor.ui.panels.table.painting"),
    ],
)
def test_a_check_passes_and_then_fails_when_only_the_painted_digits_are_wrong(
    open_window, monkeypatch, check, module
):
    def draw_wrong_number(painter, right, middle, text, max_width):
        draw_number(painter, right, middle, text.translate(str.maketrans("49", "58")), max_width)

    check(open_window())
    monkeypatch.setattr(f"{module}.draw_number", draw_wrong_number)
    with pytest.raises(AssertionError):
        check(open_window())


@pytest.mark.parametrize("notation", Notation)
def test_cards_and_live_bars_paint_the_brute_force_posteriors(ui, notation):
    ui.session.preferences.set_notation(notation)
    for seed in range(6):
        model = random_model(seed, most_nodes=5)
        evidence = random_evidence(model, random.Random(seed), 2)
        ui.show(replace(model, evidence=resolve(model.network, evidence)))
        _, expected = brute_force(model, evidence)
        live_bars = read_live_bars(ui)
        for name in model.names:
            for rows in (live_bars[name], read_node_probabilities(ui.item(name))):
                assert [state for state, _ in rows] == list(model.states(name))
                for (_, text), probability in zip(rows, expected[name], strict=True):
                    assert is_rounded_from(text, probability), (seed, name)


def test_circles_paint_one_probability_and_chips_for_the_observed_node(ui):
    ui.show(binary(K))
    ui.click(ui.button("Circles"))
    ui.click(ui.centre("C"))
    ui.move(ui.on(ui.sheet))  # or the hovered node would stand in for the focus, with its tags
    texts = [painted.text for painted in capture_widget(ui.canvas.viewport())]
    assert sorted(texts) == ["A", "B", "C", "F", "T", "T: 45.8%", "T: 83.1%"]  # .294 / .354
    ui.click(ui.state("C", "F"))
    assert read_node_probabilities(ui.item("A")) == [("T", "5.9%")]  # .038 / .646


def test_a_histogram_paints_its_mode_and_then_the_state_under_the_pointer(ui):
    weights = [index / 78 for index in range(1, 13)]
    states = [f"s{index}" for index in range(1, 13)]
    ui.show(Builder().add("A", states, table=[weights], position=(0, 0)).build())
    assert read_card(ui, "A") == ["A", "s12 ▾", "15.4%"]
    ui.move(ui.state("A", "s3"))
    assert read_node_probabilities(ui.item("A")) == [("s3", "3.8%")]


def build_skill_model():
    builder = Builder().add("Skill", gaussian={"intercept": 50, "sd": 10}, position=(0, 0))
    score = {"intercept": 3, "weights": {"Skill": 2}, "sd": 15}
    return builder.add("Score", parents=["Skill"], gaussian=score, position=(0, 220)).build()


def test_a_curve_paints_its_moments_on_the_card_and_in_the_live_tab(ui):
    ui.show(build_skill_model())
    assert read_card(ui, "Score")[-2:] == ["mean 103", "sd 25"]  # sqrt(20² + 15²)
    assert ["mean 103", "sd 25"] in read_sheet_rows(ui)


def test_table_cells_of_every_kind_of_node(ui):
    builder = Builder().add("Cold", table=[[0.2, 0.8]], position=(0, 0))
    builder.add("Flu", ["no", "mild", "bad"], table=[[0.7, 0.25, 0.05]], position=(300, 0))
    builder.add("Rain", table=[[0.35, 0.65]], position=(600, 0))
    noisy = {"causes": {"Cold": 0.4, "Rain": 0.15}, "leak": 0.01}
    builder.add("Fever", noisy=noisy, position=(0, 200))
    count = {"function": "sum", "inputs": {"Cold": [1, 0], "Flu": [0, 2, 5]}}
    builder.add("Score", parents=["Cold", "Flu"], deterministic=count, position=(300, 300))
    builder.add("Copy", parents=["Rain"], deterministic=["false", "true"], position=(600, 200))
    ui.show(builder.build())
    assert read_table(ui, "Flu") == [["0.7", "0.25", "0.05"]]
    assert read_table(ui, "Score") == [["1"], ["0"], ["0"], ["2"], ["5"]]
    assert read_table(ui, "Copy") == []  # a deterministic row is a radio button
    assert read_table(ui, "Fever") == [["0.4", "0.6"], ["0.15", "0.85"], ["0.01", "0.99"]]
    ui.click(ui.button("Full table"))
    inhibitions = [0.99 * 0.6 * 0.85, 0.99 * 0.6, 0.99 * 0.85, 0.99]
    assert group_rows(capture_widget(ui.grid.viewport())) == [
        [f"{1 - inhibition:g}", f"{inhibition:g}"] for inhibition in inhibitions
    ]
    ui.show(build_skill_model())
    assert read_table(ui, "Score") == [["3", "2", "15"]]


def test_a_transposed_table_paints_each_number_under_its_parent_state(ui):
    builder = Builder().add("A", ["x", "y", "z"], table=[[0.5, 0.3, 0.2]], position=(0, 0))
    rows = [[0.9, 0.1], [0.75, 0.25], [0.4, 0.6]]
    ui.show(builder.add("B", ["on", "off"], ["A"], rows, position=(0, 200)).build())
    ui.double_click(ui.name("B"))
    ui.click(ui.button("Transpose"))
    assert group_rows(capture_widget(ui.grid.horizontalHeader())) == [["x", "y", "z"]]
    assert group_rows(capture_widget(ui.grid.verticalHeader())) == [["on"], ["off"]]
    cells = group_rows(capture_widget(ui.grid.viewport()))
    assert cells == [["0.9", "0.75", "0.4"], ["0.1", "0.25", "0.6"]]


def test_seeing_and_doing_paints_the_kidney_stone_figures(ui):
    ui.show(bneditor.load(LESSONS["Seeing and doing"]))
    ui.click(ui.name("Success"))
    ui.command("explain seeing and doing")
    ui.click(ui.name("Treatment"), SHIFT)
    rows = read_sheet_rows(ui)  # Charig et al. (1986): 273/350 and 289/350
    assert ["A", "78.0%", "83.3%", "≠"] in rows and ["B", "82.6%", "77.9%", "≠"] in rows


def test_explain_bars_paint_the_ends_of_a_sensitivity_range(ui):
    ui.show(binary("A=.2; B|A=1,0"))
    ui.click(ui.name("B"))
    ui.command("explain sensitivity")
    assert ["P(A = T) = 0.2", "11.1% to 33.3%"] in read_sheet_rows(ui)  # odds of 1:8 and 1:2


def test_the_data_tab_paints_the_seaside_counts(ui):
    ui.show(bneditor.load(LESSONS["Seaside and hips"]))
    ui.keys("Ctrl+6")
    ui.desk.ask_about(ui.id("Bad hip"), ui.id("Seaside"), (), 0)
    ui.settle()
    rows = read_sheet_rows(ui)  # Emms (2020)
    start = rows.index(["Seaside", "yes", "no", "all"]) + 1
    assert rows[start : start + 3] == [
        ["yes", "31", "19", "50"],
        ["no", "54", "146", "200"],
        ["all", "85", "165", "250"],
    ]
    assert ["Seaside = yes", "31/50 = 0.62"] in rows and ["all", "85/250 = 0.34"] in rows


def test_the_presentation_paints_cards_bars_and_the_table(ui):
    ui.show(binary(K))
    stage = ui.present()
    stage.click(stage.state("C", "T"))
    assert read_card(stage, "A") == ["A", "T", "45.8%", "F", "54.2%"]
    stage.click(stage.name("B"))
    rows = read_sheet_rows(stage)
    assert ["T", "83.1%"] in rows and ["F", "16.9%"] in rows
    stage.click(stage.name("C"))
    stage.keys("T")
    assert ["T", "F", "0.6", "0.4"] in read_sheet_rows(stage)


@pytest.mark.parametrize(
    ("text", "probability", "expected"),
    [
        ("35.4%", 0.3544, True),
        ("35.4%", 0.3546, False),
        ("0.354", 0.3536, True),
        ("100%", 0.9999, False),
        ("<0.001%", 2e-5, False),
        ("1/3", 0.333, False),
        ("≈1/3", 0.333, True),
    ],
)
def test_a_painted_number_matches_only_within_its_last_digit(text, probability, expected):
    assert is_rounded_from(text, probability) == expected
