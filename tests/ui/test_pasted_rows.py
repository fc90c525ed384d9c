import pytest
from PySide6.QtGui import QGuiApplication

from bneditor import Builder


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.49546264, 0.49546264, 0.00907471", [0.49546264, 0.49546264, 0.00907471]),
        ("0.333\t0.333\t0.333", [1 / 3] * 3),
        ("60\t39.5\t0.5", [0.6, 0.395, 0.005]),
        ("0.5\t0.3\t0.1", [0.1, 0.2, 0.7]),
        ("60\t30\t5", [0.1, 0.2, 0.7]),
    ],
)
def test_a_pasted_row_is_accepted_if_it_is_a_distribution_but_for_rounding(ui, text, expected):
    ui.show(Builder().add("A", ["x", "y", "z"], table=[[0.1, 0.2, 0.7]], position=(0, 0)).build())
    ui.double_click(ui.name("A"))
    ui.click(ui.cell(0, 0))
    QGuiApplication.clipboard().setText(text)
    ui.keys("Ctrl+V")
    assert list(ui.posterior("A")) == pytest.approx(expected)
