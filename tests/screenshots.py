"""Retakes the manual's pictures from the real window, and the icon: python -m tests.screenshots"""

import os
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon

from bneditor.bundled import RESOURCES
from tests.driver import SHIFT, standalone_windows, wait_until

ROOT = Path(__file__).parents[1]


def take(ui, name):
    assert ui.window.grab().save(str(ROOT / "docs" / f"{name}.png"))


def main():
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.5"}
    with standalone_windows((1280, 780)) as open_window:
        ui = open_window()
        ui.click(ui.button("Asia"))
        ui.click(ui.state("TB or cancer", "yes"))
        ui.click(ui.state("Smoker", "yes"))
        ui.move(away := ui.at(220, 20))
        wait_until(lambda: ui.window.panel.live.remarks.texts)
        take(ui, "editor")

        ui.command("explain why separated")
        ui.click(ui.name("Bronchitis"), SHIFT)
        ui.click(ui.state("Smoker", "yes"))
        ui.move(away)
        take(ui, "reasoning")

        ui.click(ui.state("Bronchitis", "no"))
        ui.double_click(ui.name("Short of breath"))
        ui.move(away)
        take(ui, "editing")

        ui.command("lesson: explaining away")
        stage = ui.present(size=(1280, 720))
        stage.keys(*["PgDown"] * 5)
        take(stage, "teaching")
        ui.window.close_without_asking()
        QIcon(str(RESOURCES / "icon.svg")).pixmap(QSize(512, 512), 1.0).save(
            str(ROOT / "packaging" / "icon.png")
        )


if __name__ == "__main__":
    main()
