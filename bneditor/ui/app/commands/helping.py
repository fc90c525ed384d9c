"""The commands of the Help menu."""

import functools
import platform
from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import qVersion

from bneditor.bundled import TOUR, VERSION
from bneditor.ui.app.faults import log_path
from bneditor.ui.app.help import SHORTCUTS, Help
from bneditor.ui.app.shortcuts import shortcut_sheet
from bneditor.ui.state.actions import Command

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window


def help_commands(window: Window) -> Iterator[Command]:
    panel = window.panel

    @functools.cache
    def help_window() -> Help:
        return Help(window, shortcut_sheet(window.commands))

    def show_manual() -> None:
        """At the page on what is in front."""
        page = "teaching" if window.classroom.pane.isVisible() else "editing"
        pages = {panel.explain: "reasoning", panel.data: "data"}
        help_window().turn_to(next((p for tab, p in pages.items() if tab.isVisible()), page))

    def about() -> None:
        window.dialogs.inform(
            f"bneditor {VERSION}",
            [
                "An editor for Bayesian networks, with live d-separation and posteriors.",
                f"Python {platform.python_version()}, Qt {qVersion()}",
                f"Faults are logged in {log_path(window.session.preferences.folder)}",
            ],
        )

    yield Command(
        "help",
        "&Gestures and Shortcuts",
        lambda: help_window().turn_to(SHORTCUTS),
        ["F1", "Ctrl+/"],
    )
    yield Command("manual", "Ma&nual", show_manual, ["Shift+F1"])
    yield Command("tour", "Two-Minute &Tour", lambda: window.filing.open_example(TOUR))
    yield Command("about", "&About bneditor", about)
