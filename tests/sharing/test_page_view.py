"""A step of the web page whose view holds only a part of the network."""

from dataclasses import replace

from bneditor.model.lesson import Step
from tests.sharing.test_page import ASIA, browser, pytestmark, visit  # noqa: F401

READ_VISIBLE = """
const cards = [...document.querySelectorAll("#graph .card")].filter((card) => !card.hidden);
return [
  cards.map((card) =>
    [card.querySelector(".name").textContent, getComputedStyle(card, "::after").content]),
  document.querySelectorAll("#arrows g:not([hidden])").length,
];
"""


def test_cut_nodes_and_their_arrows_are_left_out_and_counted(browser, visit):  # noqa: F811
    view = ASIA.network.ids(["Tuberculosis", "Lung cancer", "TB or cancer"])
    visit(replace(ASIA, lesson=(Step(view=tuple(view)),)))
    cards, arrow_count = browser.execute_script(READ_VISIBLE)
    assert dict(cards) == {
        "Tuberculosis": '"+1 arrow"',
        "Lung cancer": '"+1 arrow"',
        "TB or cancer": '"+2 arrows"',
    }
    assert arrow_count == 2
