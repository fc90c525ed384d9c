"""The exported page, in headless Chromium, against brute force and networkx."""

import math
import random
import re
from dataclasses import replace

import networkx as nx
import pytest
from selenium.webdriver.common.by import By

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.editing import nodes, states
from bneditor.formats import files
from bneditor.model.diagram import Diagram, Note
from bneditor.model.evidence import resolve
from bneditor.model.lesson import Step
from bneditor.teaching.playback import Projectionist
from tests.networks import binary, brute_force, graph, layered, random_model, read_model
from tests.sharing.browser import BROWSER, DRIVER, chromium, contrasts, requests

pytestmark = pytest.mark.usefixtures("application")
ASIA = bneditor.load(EXAMPLES["Asia"])
HOSTILE = "</script><b>"
# The page's own handlers run; only the finger is left out, so that thousands can be tried.
TRY = """
const cards = [...document.querySelectorAll("#graph .card")];
const read = () => cards.map((card) => ({
  kind: card.className, tag: card.querySelector(".tag").textContent, hidden: card.hidden,
  rows: [...card.querySelectorAll(".row")].map((row) =>
    [row.lastChild.textContent, parseFloat(row.style.getPropertyValue("--value")) / 100]),
}));
return arguments[0].map(([wanted, focus]) => {
  cards.forEach((card, node) => wanted && card.querySelectorAll(".row").forEach((row, state) => {
    if ((row.getAttribute("aria-pressed") === "true") !== (wanted[node] === state)) row.click();
  }));
  if (focus !== null) cards[focus].querySelector(".name").click();
  return read();
});
"""


@pytest.fixture(scope="module")
def browser():
    if not (BROWSER and DRIVER):
        pytest.skip("chromium and chromedriver are not installed")
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, tmp_path):
    def export_and_open(model, **options):
        bneditor.render_page(model, path := tmp_path / "page.html", **options)
        requests(browser)
        browser.get(path.as_uri())
        return path

    yield export_and_open
    assert browser.get_log("browser") == []


def check_bars(model, cards, *findings):
    _, expected = brute_force(model, *findings)
    for name, card in zip(model.names, cards, strict=True):
        texts, widths = zip(*card["rows"], strict=True)
        if expected is None:
            assert not any(texts) and not any(widths)
            continue
        assert widths == pytest.approx(expected[name], rel=1e-4, abs=1e-12)
        shown = [float(text.strip("<>%")) / 100 for text in texts]
        assert shown == pytest.approx(expected[name], abs=0.00051)
        assert [text == "0%" for text in texts] == [value == 0 for value in expected[name]]
    assert any("conflict" in card["kind"] for card in cards) == (expected is None)


def check_sets(model, cards, evidence, focus):
    directed = bneditor.to_networkx(model)
    blanket = set(nx.moral_graph(directed)[focus])
    for name, card in zip(model.names, cards, strict=True):
        kinds = set(card["kind"].split())
        assert ("blanket" in kinds) == (name in blanket)
        wanted = {"focus"} if name == focus else set()
        if name != focus and name not in evidence:
            separated = nx.is_d_separator(directed, focus, name, set(evidence) - {focus})
            wanted = {"separated" if separated else "connected"}
        assert kinds & {"focus", "separated", "connected"} == wanted


def try_combinations(browser, model, count, clickable):
    rng, tries = random.Random(count), []
    for _ in range(count):
        observed = rng.sample(clickable, rng.randint(0, len(clickable)))
        tries.append(({n: rng.choice(model.states(n)) for n in observed}, rng.choice(model.names)))
    asked = [
        [
            [model.states(n).index(e[n]) if n in e else None for n in model.names],
            model.names.index(f),
        ]
        for e, f in tries
    ]
    for (evidence, focus), cards in zip(tries, browser.execute_script(TRY, asked), strict=True):
        check_bars(model, cards, evidence)
        check_sets(model, cards, evidence, focus)


def test_asia_is_small_offline_and_right(browser, visit):
    path = visit(ASIA)
    assert path.stat().st_size < 1_000_000
    try_combinations(browser, ASIA, 700, ASIA.names)
    assert requests(browser) == [path.as_uri()]
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("seed", [0, 5, 6, 9, 11])
def test_unequal_states_lone_nodes_and_a_choice_of_clickable_ones(browser, visit, seed):
    model = random_model(seed, most_nodes=7, zeros=0.2)
    visit(model, clickable=(clickable := model.names[::2]))
    try_combinations(browser, model, 40, clickable)


def test_real_taps_and_names_that_stay_text(browser, visit):
    model = states.rename_state(nodes.rename_node(ASIA, 1, HOSTILE), 1, 0, "<img src=x> $a")
    model = replace(
        model,
        title=f"{HOSTILE} $title",
        author="<i>&amp;",
        description='<!-- "format": {',
        lesson=(Step(f"{HOSTILE}\u2028<!--<script>", "<u>answer"),),
        diagram=Diagram(model.diagram.positions, {0: Note(HOSTILE, (600.0, 0.0))}),
    )
    path = visit(model)

    def text(selector):
        return browser.find_element(By.CSS_SELECTOR, selector).text

    assert browser.title == text("h1") == model.title and text("#author") == model.author
    assert "answer" not in text("body")
    browser.find_element(By.ID, "next").click()
    assert text("#answer") == "<u>answer" and text(".note") == HOSTILE
    card = browser.find_elements(By.CSS_SELECTOR, "#graph .card")[1]
    card.find_element(By.CLASS_NAME, "row").click()
    card.find_element(By.CLASS_NAME, "name").click()
    assert text(".chip.finding") == f"{HOSTILE} = <img src=x> $a ×"
    assert "10.0%" in browser.find_elements(By.CSS_SELECTOR, "#graph .card")[3].text  # lung cancer
    assert not browser.find_elements(By.CSS_SELECTOR, "b, i, u, img")
    assert requests(browser) == [path.as_uri()]
    assert bneditor.load(path) == model
    assert read_model(browser.page_source.encode()) == model  # as a browser saves it again


@pytest.mark.parametrize("title", ["Seaside and hips", "Half-truths", "Three building blocks"])
def test_a_lessons_steps_with_interventions_likelihoods_and_hidden_parts(browser, visit, title):
    visit(model := bneditor.load(LESSONS[title]))
    for frame in Projectionist(model).lesson_frames():
        shown = frame.setting.model
        assert browser.find_element(By.ID, "caption").text == frame.caption
        [cards] = browser.execute_script(TRY, [[None, None]])
        assert [
            n for n, c in zip(model.names, cards, strict=True) if not c["hidden"]
        ] == shown.names
        cards = [card for card in cards if not card["hidden"]]
        if frame.held_back:
            assert not re.search(r"\d%", browser.find_element(By.TAG_NAME, "main").text)
        elif "bars" in frame.setting.step.layers:
            check_bars(shown, cards, shown.findings, shown.interventions, shown.likelihoods)
        browser.find_element(By.ID, "next").click()
    assert browser.find_element(By.ID, "place").text == "Explore"


def test_a_large_network_is_held_to_the_limit(tmp_path):
    model, path = layered(4, 3), tmp_path / "page.html"
    with pytest.raises(bneditor.TooLargeError, match=r"531,441 combinations.*limit is 20,000"):
        bneditor.render_page(model, path, clickable=model.names)
    assert not path.exists()
    [note] = bneditor.render_page(model, path)
    assert "These are:" in note and "3.2" in note


def test_a_page_gives_back_a_model_without_positions_and_other_pages_are_refused(tmp_path):
    bneditor.render_page(model := graph("A>B"), path := tmp_path / "page.html")
    assert files.load_for_editing(path)[:3] == (model, [], False)
    data = path.read_bytes()
    for damaged, cause in (
        (b"<!DOCTYPE html><p>Hello", "holds no model"),
        (data[: data.index(b'"nodes"')], "ends in the middle"),
    ):
        with pytest.raises(bneditor.FileError, match=cause):
            read_model(damaged)


def test_a_continuous_node_is_observed_at_a_few_values(browser, visit):
    builder = bneditor.Builder().add("Coin", table=[[0.5, 0.5]])
    builder.add("X", parents=["Coin"], gaussian=[{"intercept": m, "sd": 1} for m in (1, -1)])
    visit(builder.add("Y", parents=["X"], gaussian={"weights": {"X": 2}, "sd": 3}).build())
    coin, _, y = browser.find_elements(By.CSS_SELECTOR, "#graph .card")
    assert "0 ± 4.12" in y.text
    choices = browser.find_elements(By.CSS_SELECTOR, "#node1 .row")
    assert len(choices) == 5
    for choice in choices:
        choice.click()
        value = float(choice.text)
        assert f"{100 / (1 + math.exp(-2 * value)):.1f}%" in coin.text
        assert f"{2 * value:g} ± 3" in y.text


def test_an_intervention_can_make_possible_what_clicks_alone_cannot(browser, visit):
    model = binary("W=.5; Y|W,X=.9,0,.8,0; X=0")  # Y needs X, which never happens by itself
    visit(replace(model, evidence=resolve(model.network, do={"X": "T"})))
    for evidence in ({"W": "T", "Y": "T"}, {"W": "F", "Y": "T"}):
        for name, state in evidence.items():
            rows = browser.find_elements(By.CSS_SELECTOR, f"#node{model.names.index(name)} .row")
            if (row := rows[model.states(name).index(state)]).get_attribute(
                "aria-pressed"
            ) != "true":
                browser.execute_script("arguments[0].click()", row)
        [cards] = browser.execute_script(TRY, [[None, None]])
        check_bars(model, cards, evidence, {"X": "T"})


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_the_contrast_of_wcag_aa(browser, visit, scheme):
    feature = {"name": "prefers-color-scheme", "value": scheme}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})
    found = {}
    for title in ("Seeing and doing", "Continuous variables", "Half-truths", "Equivalent graphs"):
        visit(model := bneditor.load(LESSONS[title]))
        for _ in Projectionist(model).lesson_frames():
            found |= contrasts(browser)
            browser.execute_script("document.getElementById('next').click()")
    visit(ASIA, focus="Smoker")
    for wanted in ([None] * 8, [None, None, 0, *[None] * 5], [None, None, 0, None, None, 1, 0, 0]):
        browser.execute_script(TRY, [[wanted, None]])
        found |= contrasts(browser)
    assert browser.find_element(By.ID, "impossible").text and len(found) > 20
    assert {what: ratio for what, ratio in found.items() if ratio < 4.5} == {}


def test_a_steps_numbers_are_withdrawn_while_its_evidence_is_changed(browser, visit):
    model = binary("A=.5; B|A=.9,.2")
    step = Step(
        "{name(B)} has {P(B=T | evidence)}, or 0.9 as typed.",
        "It is {P(B=T | evidence)}.",
        resolve(model.network, {"A": "T"}),
    )
    visit(replace(model, lesson=(step,)))
    browser.find_element(By.ID, "next").click()
    lesson = browser.find_element(By.ID, "lesson")
    expected = "B has 90.0%, or 0.9 as typed.\nIt is 90.0%."
    card = browser.find_element(By.CSS_SELECTOR, "#graph .card")
    true_row, false_row = card.find_elements(By.CLASS_NAME, "row")
    card.find_element(By.CLASS_NAME, "name").click()
    assert lesson.text == expected
    for restore in (true_row, browser.find_element(By.ID, "restore")):
        false_row.click()
        assert lesson.text.startswith("B has […], or […] as typed.\nYou have changed")
        assert not re.search(r"\d", lesson.text)
        assert min(contrasts(browser).values()) >= 4.5
        restore.click()
        assert lesson.text == expected
