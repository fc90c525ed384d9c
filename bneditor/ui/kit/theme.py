"""Colours. Blue, orange and purple stay apart for colour-blind eyes; shapes carry meaning too."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


class Colors:
    def __init__(self, dark: bool, white: bool = False, strong: bool = False) -> None:
        """`white` is for paper, and `strong` for a projector, which washes greys out."""

        def pick(in_light: str, in_dark: str) -> QColor:
            return QColor(in_dark if dark else in_light)

        self.canvas = pick("#f5f6f9", "#14171d")
        self.panel = pick("#ffffff", "#1d2129")
        self.control = pick("#eceff4", "#2b313c")
        self.control_hot = pick("#dde2ea", "#39414f")
        self.line = pick("#d9dde5", "#343b47")
        self.text = pick("#1a2130", "#e9ecf2")
        self.muted = pick("#545e72", "#a6afbf")
        self.disabled = pick("#9aa2b1", "#687181")
        self.card = pick("#ffffff", "#242a34")
        self.outline = pick("#717c90", "#8691a4")
        self.accent = pick("#006cab", "#5cb6ee")
        self.accent_soft = pick("#d5eaf8", "#1d3a50")
        self.on_strong = pick("#ffffff", "#10141a")  # text on accent, blanket or error
        self.track = pick("#e4e7ee", "#39414e")
        self.faded_bar = pick("#9db4c8", "#5f7a90")
        self.observed = pick("#d3d8e2", "#49525f")
        self.observed_bar = pick("#39414f", "#e1e5ec")
        self.connected = pick("#d15a00", "#f39a4b")
        self.connected_soft = pick("#fce4d2", "#4a2f19")
        self.connected_text = pick("#772f00", "#ffd2aa")
        self.blanket = pick("#7d4db5", "#bd9bea")
        self.blanket_soft = pick("#e8dcf7", "#3a2d52")
        self.blanket_text = pick("#4a2384", "#e2d1fa")
        self.warning = pick("#724a00", "#f5d27d")
        self.warning_soft = pick("#fdf0cb", "#463a17")
        self.error = pick("#b0124c", "#ff8fb4")
        self.error_soft = pick("#fde2eb", "#4d2031")
        self.pointed = pick("#ffe070", "#75600f")
        self.wide_bar = pick("#7cc4f2", "#175c8a")  # text lies on it
        self.wide_faded_bar = pick("#bcc8d4", "#4d5967")
        if white or strong:
            self.canvas = pick("#ffffff", "#000000")
        if strong:
            self.panel = pick("#f3f5f8", "#14171d")
            self.text = pick("#000000", "#ffffff")
            self.muted = pick("#333b4a", "#d0d6e0")
            self.outline = pick("#333b4a", "#c3cad6")
            self.line = pick("#aab2c0", "#566071")
            self.accent = pick("#005a94", "#7cc8f7")
            self.connected = pick("#c24e00", "#ffa957")
            self.blanket = pick("#6a35a8", "#cbaef2")
            self.blanket_soft = pick("#dcc8f5", "#4a3870")
            self.control = pick("#dde2ea", "#2b313c")
            self.control_hot = pick("#cbd2de", "#39414f")
            self.observed = pick("#c3c9d5", "#5d6878")


LIGHT = Colors(dark=False)
DARK = Colors(dark=True)
PAPER = Colors(dark=False, white=True)
PROJECTED = {LIGHT: Colors(dark=False, strong=True), DARK: Colors(dark=True, strong=True)}

_STYLE_SHEET = """
QMenuBar, QStatusBar, QToolBar {{ background: {panel}; border: none; }}
QToolBar {{ spacing: 6px; padding: 5px 10px; }}
QToolBar#main {{ border-bottom: 1px solid {line}; }}
QToolBar#legend {{ background: {canvas}; spacing: 2px; padding: 2px 8px; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 5px 4px; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: none; }}
QToolButton, QPushButton {{
    background: {control}; color: {text}; border: 1px solid transparent; border-radius: 6px;
    padding: 4px 6px;
}}
QPushButton {{ padding: 5px 12px; }}
QToolButton:hover, QPushButton:hover {{ background: {control_hot}; }}
QToolButton:checked {{ background: {accent_soft}; border-color: {accent}; }}
QToolButton:focus, QPushButton:focus, QPushButton:default {{ border-color: {text}; }}
QToolButton:disabled, QPushButton:disabled {{ color: {disabled}; }}
QToolButton[primary="true"]:enabled {{ background: {accent}; color: {on_strong}; }}
QListWidget#steps {{ border: 1px solid {line}; border-radius: 5px; }}
QListWidget#steps::item, QListWidget#shelf::item {{ padding: 3px; border-radius: 4px; }}
QListWidget#steps::item:selected, QListWidget#shelf::item:selected
{{ background: {accent_soft}; color: {text}; }}
QListWidget#steps:focus {{ border-color: {accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QToolBar#main QToolButton#qt_toolbar_ext_button, QToolBar#legend QToolButton#qt_toolbar_ext_button
{{ padding: 0; background: {control_hot}; border-radius: 3px; }}
QToolButton[small="true"] {{ padding: 2px 3px; }}
QToolBar#legend QToolButton {{ background: transparent; color: {muted}; padding: 2px 3px; }}
QToolBar#legend QToolButton:checked {{ border-color: transparent; color: {text}; }}
QToolBar#legend QToolButton:hover {{ background: {control_hot}; }}
QLineEdit, QPlainTextEdit {{
    background: {panel}; color: {text}; border: 1px solid {line}; border-radius: 5px; padding: 3px;
    placeholder-text-color: {muted};
}}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {accent}; }}
QLineEdit[invalid="true"] {{ border-color: {error}; background: {error_soft}; }}
QComboBox {{ font-weight: 600; padding: 5px 8px; }}
QComboBox#kind {{ font-weight: 400; padding: 3px 6px; }}
QPlainTextEdit#rule {{ background: {accent_soft}; border-color: transparent; }}
QTabWidget::pane {{ border: none; }}
QTabWidget::tab-bar {{ left: 8px; }}
QTabBar::tab {{
    background: transparent; color: {muted}; padding: 8px 2px 6px; margin: 0 8px; min-width: 48px;
    border-bottom: 3px solid transparent; font-weight: 600;
}}
QTabBar::tab:selected {{ color: {accent}; border-bottom-color: {accent}; }}
QSplitter::handle {{ background: {line}; }}
QMenu {{ background: {panel}; border: 1px solid {line}; padding: 4px; }}
QMenu::item {{ padding: 4px 18px 4px 10px; border-radius: 4px; }}
QMenu::item:selected {{ background: {accent_soft}; color: {text}; }}
QMenu::item:disabled {{ color: {disabled}; }}
QMenu::separator {{ background: {line}; height: 1px; margin: 4px 6px; }}
QToolTip {{ background: {panel}; color: {text}; border: 1px solid {outline}; padding: 4px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {disabled}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:disabled {{ background: transparent; }}
QScrollBar::handle:vertical {{ min-height: 32px; }}
QScrollBar::handle:horizontal {{ min-width: 32px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QTableView {{ border: 1px solid {line}; gridline-color: {line}; }}
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked
{{ border: 1px solid {outline}; border-radius: 2px; width: 12px; height: 12px; }}
QTreeWidget#columns {{ border: 1px solid {line}; }}
QTreeWidget#columns::item {{ height: 24px; }}
QTreeWidget#columns::item:selected {{ background: {accent_soft}; color: {text}; }}
QTreeWidget#states {{ border: 1px solid {outline}; outline: none; }}
QTreeWidget#states QHeaderView::section
{{ background: {control}; color: {muted}; border: none; padding: 3px 6px; }}
QTreeWidget#states::item {{ padding: 3px 4px; }}
QTreeWidget#states::item:hover, QTreeWidget#states::item:selected
{{ background: {accent_soft}; color: {text}; }}
/* Fusion fills a ticked box with the list's background, and draws a transparent one as black. */
QListWidget {{ border: none; background: {panel}; outline: none; }}
QListWidget#strip::item {{ background: {control}; border-radius: 6px; padding: 3px 5px; }}
QListWidget#strip::item:selected {{ background: {accent_soft}; color: {text}; }}
QListWidget#strip::item:selected:focus {{ border: 1px solid {accent}; padding: 2px 4px; }}
QListWidget#strip QLineEdit {{ padding: 0 3px; }}
QFrame#picker {{ background: {panel}; border: 1px solid {outline}; border-radius: 8px; }}
QFrame#picker QTreeWidget {{ border: none; outline: none; }}
QFrame#picker QTreeWidget::item {{ padding: 4px; }}
QFrame#picker QTreeWidget::item:selected {{ background: {accent_soft}; color: {text}; }}
QFrame#banner {{ background: {warning_soft}; border-bottom: 1px solid {line}; }}
QFrame#banner QLabel {{ color: {warning}; }}
QFrame#banner QPushButton:!focus {{ border-color: {outline}; }}
QLabel[tone="muted"] {{ color: {muted}; }}
QLabel[tone="heading"] {{ color: {muted}; font-size: 11px; font-weight: 600; }}
QLabel[tone="title"] {{ font-size: 24px; font-weight: 600; }}
QLabel[tone="notice"], QLabel[tone="error"], QLabel[tone="warning"] {{
    border-radius: 7px; padding: 7px 11px;
}}
QLabel[tone="notice"] {{ background: {text}; color: {panel}; border: 1px solid {text}; }}
QLabel[tone="error"] {{ background: {error_soft}; color: {error}; border: 1px solid {error}; }}
QLabel[tone="warning"] {{ background: {warning_soft}; color: {warning}; }}
"""


def apply_colors(application: QApplication, colors: Colors) -> None:
    palette = QPalette(colors.control, colors.panel)
    role = QPalette.ColorRole
    for roles, color in (
        ((role.Base, role.AlternateBase, role.ToolTipBase), colors.panel),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colors.text),
        ((role.Highlight, role.Link, role.Accent), colors.accent),
        ((role.HighlightedText,), colors.on_strong),
        ((role.PlaceholderText,), colors.muted),
    ):
        for each in roles:
            palette.setColor(each, color)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colors.disabled)
    application.setPalette(palette)
    names = {name: color.name() for name, color in vars(colors).items()}
    application.setStyleSheet(_STYLE_SHEET.format_map(names))
