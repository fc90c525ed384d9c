"""Settings that every window shares."""

from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QObject, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtGui import QGuiApplication

from bneditor.notation import Notation
from bneditor.ui.kit.theme import DARK, LIGHT, Colors

_RECENT_FILES = 10


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Switch(StrEnum):
    SNAP = "snap"
    MINIMAP = "minimap"
    TRANSPOSED = "transposed"
    ONE_COLUMN = "one_column"


_ON_AT_FIRST = (Switch.SNAP, Switch.MINIMAP)
E = TypeVar("E", bound=StrEnum)


class Preferences(QObject):
    recolored = Signal()  # sent before `changed`
    changed = Signal()

    def __init__(self, settings: QSettings | None = None, folder: Path | None = None) -> None:
        """Without `settings` they start from the defaults, and are not kept.

        `folder` is the program's own, for unsaved work and the log.
        """
        super().__init__()
        usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        self.folder = folder or Path(usual, "bneditor")
        self._settings = settings = settings or QSettings("", QSettings.Format.IniFormat)
        self.theme = self._stored("theme", Theme.SYSTEM)
        self.notation = self._stored("notation", Notation.PERCENT)
        self._switches = {s: bool(settings.value(s, s in _ON_AT_FIRST, bool)) for s in Switch}
        self._system_scheme = QGuiApplication.styleHints().colorScheme()
        self.colors = self._wanted_colors()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _stored(self, key: str, default: E) -> E:
        value = self._settings.value(key)
        return next((member for member in type(default) if member == value), default)

    def _store(self, key: str, value: object) -> None:
        self._settings.setValue(key, value)
        self.changed.emit()

    def _wanted_colors(self) -> Colors:
        if self.theme is Theme.SYSTEM:
            return DARK if self._system_scheme == Qt.ColorScheme.Dark else LIGHT
        return DARK if self.theme is Theme.DARK else LIGHT

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        self._system_scheme = scheme
        self.set_theme(self.theme)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        if (colors := self._wanted_colors()) is not self.colors:
            self.colors = colors
            self.recolored.emit()
        self._store("theme", theme.value)

    def set_notation(self, notation: Notation) -> None:
        self.notation = notation
        self._store("notation", notation.value)

    def is_on(self, switch: Switch) -> bool:
        return self._switches[switch]

    def toggle(self, switch: Switch) -> None:
        self._switches[switch] = not self._switches[switch]
        self._store(switch.value, self._switches[switch])

    @property
    def display(self) -> str:
        """The name of the screen to present on, or nothing to have one picked."""
        return str(self._settings.value("display", ""))

    def set_display(self, name: str) -> None:
        self._store("display", name)

    def arrangement(self, part: str) -> QByteArray:
        """How the window, or one of its splitters, was left. It is empty if it never was."""
        stored = self._settings.value(f"window/{part}")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def remember_arrangement(self, part: str, state: QByteArray) -> None:
        self._settings.setValue(f"window/{part}", state)

    @property
    def recent_files(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def remember_file(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_files])
        self._store("recent", [str(each) for each in paths][:_RECENT_FILES])

    def forget_files(self) -> None:
        self._store("recent", [])
