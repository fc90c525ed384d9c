"""A drawing as TikZ that any LaTeX compiles. Text that LaTeX may lack is drawn as outlines."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from bneditor.errors import TooLargeError
from bneditor.formats.tex import portable
from bneditor.ui.figures.recording import Line, Mark, Outline, segments, short

_POINTS = 0.75  # to a pixel
_LONGEST = 8000  # TeX takes no length over 16,383 points
_MOST_CHARACTERS = 1_700_000  # 1,640,000 took four fifths of its memory
_ANCHORS = {0: "base west", 0.5: "base", 1: "base east"}
_FORMS = {"M": "\n  {}", "L": " -- {}", "C": "\n  .. controls {} and {} .. {}", "Z": " -- cycle"}


def settable(marks: Sequence[Mark]) -> list[Mark]:
    return [
        m.as_outline() if isinstance(m, Line) and portable(m.text) is None else m for m in marks
    ]


def _unit(size: QSize) -> float:
    return min(_POINTS, _LONGEST / max(size.width(), size.height()))


def _picture(marks: Sequence[Mark], size: QSize) -> str:
    """Of `settable` marks. It needs only \\usepackage{tikz}."""
    writer = _Writer(_unit(size))
    lines = [writer.command(mark) for mark in marks]
    if sum(map(len, lines)) > _MOST_CHARACTERS:
        raise TooLargeError(
            "As TikZ, this figure would overflow pdfLaTeX's memory. Export it as PDF and use "
            "\\includegraphics, or hide the bars."
        )
    corner = writer.point(size.width(), size.height())
    return "\n".join(
        [
            r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0, outer sep=0,",
            r"  font=\sffamily\fontsize{10}{10}\selectfont]",
            *(rf"\definecolor{{bn{code}}}{{HTML}}{{{code}}}" for code in writer.colors),
            rf"\clip (0,0) rectangle {corner};",
            *lines,
            "\\end{tikzpicture}%\n",
        ]
    )


def document(marks: Sequence[Mark], size: QSize) -> bytes:
    width, height = (short(side * _unit(size) + 1) for side in (size.width(), size.height()))
    return (
        "\\documentclass{article}\n"
        f"\\usepackage[paperwidth={width}pt, paperheight={height}pt, margin=0pt]{{geometry}}\n"
        "\\usepackage{tikz}\n\\pagestyle{empty}\n\\begin{document}\n\\noindent\n"
        f"{_picture(marks, size)}\\end{{document}}\n"
    ).encode("ascii")


def without_document(whole: bytes) -> bytes:
    """The picture alone, to paste into a document of one's own."""
    return whole[whole.index(rb"\begin{tikzpicture}") : whole.rindex(rb"\end{document}")]


class _Writer:
    def __init__(self, unit: float) -> None:
        self._unit = unit
        self.colors: dict[str, None] = {}

    def point(self, x: float, y: float) -> str:
        # What lies far outside the picture is clipped away, but must still be a legal length.
        x, y = (max(-_LONGEST, min(each * self._unit, 1.5 * _LONGEST)) for each in (x, y))
        return f"({short(x)},{short(y)})"

    def command(self, mark: Mark) -> str:
        if isinstance(mark, Outline):
            return self._path(mark)
        text = portable(mark.text)
        options = [
            f"anchor={_ANCHORS[mark.align]}",
            f"scale={mark.pixels * self._unit / 10:.4f}",
            f"text={self._color(mark.color)}",
        ]
        body = rf"\textbf{{{text}}}" if mark.type_.bold else f"{{{text}}}"
        at = self.point(mark.anchor.x(), mark.anchor.y())
        return rf"\node[{', '.join(options)}] at {at} {{{body}}};"

    def _color(self, color: QColor) -> str:
        self.colors[code := color.name()[1:].upper()] = None
        return f"bn{code}"

    def _path(self, outline: Outline) -> str:
        options = []
        if outline.fill is not None:
            options.append(f"fill={self._color(outline.fill)}")
            options += [f"fill opacity={short(outline.fill.alphaF())}"] * (
                outline.fill.alpha() < 255
            )
        if outline.stroke is not None:
            width = short(outline.width * self._unit)
            options += [f"draw={self._color(outline.stroke)}", f"line width={width}pt"]
            if outline.dashes:
                on, off = (short(max(dash * self._unit, 0.01)) for dash in outline.dashes[:2])
                options.append(f"dash pattern=on {on}pt off {off}pt")
        course = "".join(
            _FORMS[command].format(*(self.point(*point) for point in points))
            for command, points in segments(outline.path)
        )
        return rf"\path[{', '.join(options)}]{course};"
