"""PyInstaller's recipe for the stand-alone application: bootstrap.py app"""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from bneditor.bundled import VERSION

PACKAGING = Path(SPECPATH)
ROOT = PACKAGING.parent
ICON = None if sys.platform == "linux" else str(PACKAGING / "icon.png")  # Pillow converts it

analysis = Analysis(
    [str(ROOT / "bneditor" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "bneditor/_resources"),
        (str(ROOT / "docs"), "bneditor/_resources/docs"),
        *collect_data_files("anyascii"),
        *collect_data_files("chardet"),
        *copy_metadata("fast-sugiyama"),
    ],
    # Readers are imported by name, and chardet's compiled modules hide their imports.
    hiddenimports=[
        module
        for package in ("bneditor.formats.foreign", "anyascii", "chardet")
        for module in collect_submodules(package)
    ],
    excludes=["tkinter", "PIL", "PySide6.QtNetwork", "setuptools"],
)
# Qt and Python may link two libraries of one name, such as libexpat, and only one is bundled.
# An interpreter that ships its own needs that one, which is the newer.
INTERPRETER_LIBRARIES = Path(sys.base_prefix, "lib")
for index, (name, _, kind) in enumerate(analysis.binaries):
    if kind == "BINARY" and (library := INTERPRETER_LIBRARIES / name).is_file():
        analysis.binaries[index] = (name, str(library), kind)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON
    )


# Elsewhere, a program has either a window of its own or a terminal.
programs = [program("bneditor", console=sys.platform == "linux")]
if sys.platform == "win32":
    programs.append(program("bneditor-console", console=True))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="bneditor")
if sys.platform == "darwin":
    BUNDLE(folder, name="bneditor.app", icon=ICON, version=VERSION)
