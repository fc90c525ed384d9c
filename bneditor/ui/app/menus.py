"""Where the commands appear: menu bar, context menus and toolbar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar, QWidget

from bneditor.ui.kit.text import menu_text
from bneditor.ui.state.actions import Actions
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.selection import Chosen

# "-" is a separator, "Title>a,b" a submenu, and a name ending in ":" every id with that prefix.
SHARE_MENU = "export: - copy: - copy_model open_pasted - compare:"
_MENUS = {
    "&File": "new new_window open gallery - save save_as &Export>export: - "
    "reload reopen_with_encoding restore - properties - close quit",
    "&Edit": "undo redo - cut copy paste duplicate delete - select_all escape find - commands",
    "&Network": "add_node add_child add_arrow add_note - rename edit_table kind discretise "
    "latent - "
    "next_arrow reverse flip move: - next_note",
    "&Table": "add_state rename_states - normalise uniform random - transposed one_column",
    "Ev&idence": "observe observe_as observe_blanket - rule_out likelihood intervene - "
    "clear_evidence",
    "E&xplain": "explain: - step:",
    "&Data": "data:open data:paste data:type data:sample - data:columns data:nodes data:states "
    "data:export data:remove - data:counts data:fit - data:tables data:graph - case: - "
    "data:predict data:predictions",
    "&Arrange": "tidy - align: - snap",
    "&View": "Look: - &Show>Show: &Numbers>Numbers: &Theme>Theme: - "
    "zoom_in zoom_out zoom_actual fit - minimap near panel - "
    "&Go>go_canvas,go_live,go_table,go_explain,go_data,-,tab:",
    "&Lesson": "present present_here - lesson add_step insert_figure turn: - quiz gallery",
    "&Share": SHARE_MENU,
    "&Help": "help manual commands - tour - about",
}
_NODE_MENU = (
    "edit_table rename kind discretise latent - observe observe_as rule_out likelihood intervene - "
    "add_child add_arrow - cut copy duplicate delete"
)
_SEVERAL_MENU = "cut copy duplicate delete - latent Align>align:"
_ARROW_MENU = "reverse flip move: - delete"
_NOTE_MENU = "rename - cut copy duplicate delete"
_CANVAS_MENU = "add_node add_note paste - select_all tidy fit - clear_evidence"


class _MenuKeys(QObject):
    """In an open menu a letter picks an entry, though it is also some entry's shortcut."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        return False


def fill(menu: QMenu | QToolBar, entries: str, actions: Actions) -> None:
    if isinstance(menu, QMenu):
        menu.installEventFilter(_MenuKeys(menu))
    for entry in entries.split():
        if entry == "-":
            menu.addSeparator()
        elif ">" in entry and isinstance(menu, QMenu):
            title, _, inner = entry.partition(">")
            fill(menu.addMenu(title), inner.replace(",", " "), actions)
        elif entry.endswith(":"):
            menu.addActions([action for command, action in actions if command.id.startswith(entry)])
        else:
            menu.addAction(actions[entry])


def fill_menu_bar(
    bar: QMenuBar, actions: Actions, preferences: Preferences, open_file: Callable[[Path], None]
) -> None:
    menus = [QMenu(title, bar) for title in _MENUS]
    for menu, entries in zip(menus, _MENUS.values(), strict=True):
        fill(menu, entries, actions)
        menu.aboutToShow.connect(lambda: actions.refresh())
        bar.addMenu(menu)
    recent = QMenu("Open &Recent", menus[0])
    menus[0].insertMenu(menus[0].actions()[3], recent)

    def list_recent() -> None:
        recent.clear()
        for path in preferences.recent_files:
            recent.addAction(menu_text(str(path)), partial(open_file, path))
        recent.addSeparator()
        clear = recent.addAction("Clear List", preferences.forget_files)
        clear.setEnabled(bool(preferences.recent_files))

    recent.aboutToShow.connect(list_recent)
    lesson = menus[[*_MENUS].index("&Lesson")]
    lesson.insertMenu(lesson.actions()[2], _displays(lesson, preferences))
    for menu in menus:
        _complete_mnemonics(menu)


def _complete_mnemonics(menu: QMenu) -> None:
    """Give each entry that has no letter of its own a free one, a word's first if possible."""
    taken = {QKeySequence.mnemonic(each.text()).toString()[-1:] for each in menu.actions()}
    for action in sorted(menu.actions(), key=lambda each: len(each.text())):  # least choice first
        if isinstance(inner := action.menu(), QMenu):
            _complete_mnemonics(inner)
        if "&" not in (text := action.text()):
            free = [at for at, c in enumerate(text) if c.isalpha() and c.upper() not in taken]
            for at in sorted(free, key=lambda at: text[at - 1 : at].isalpha())[:1]:
                taken.add(text[at].upper())
                action.setText(f"{text[:at]}&{text[at:]}")


def _displays(parent: QMenu, preferences: Preferences) -> QMenu:
    menu = QMenu("Present &On", parent)

    def list_displays() -> None:
        menu.clear()
        names = {
            screen.name(): f"{screen.name()} ({screen.size().width()} × {screen.size().height()})"
            for screen in QGuiApplication.screens()
        }
        chosen = preferences.display if preferences.display in names else ""
        for name, text in (names | {"": "Another Display, If There Is One"}).items():
            action = menu.addAction(menu_text(text), partial(preferences.set_display, name))
            action.setCheckable(True)
            action.setChecked(name == chosen)

    menu.aboutToShow.connect(list_displays)
    return menu


def context_menu(parent: QWidget, actions: Actions, chosen: Chosen) -> QMenu:
    entries = _SEVERAL_MENU if chosen.size > 1 else _CANVAS_MENU
    if chosen.size == 1:
        entries = _NODE_MENU if chosen.nodes else _ARROW_MENU if chosen.arrows else _NOTE_MENU
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    fill(menu, entries, actions)
    return menu
