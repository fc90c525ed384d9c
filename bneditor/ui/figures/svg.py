"""A drawing as SVG. Unlike Qt's, its text is anchored, so it stays in place in any font."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainterPath

from bneditor.ui.figures.recording import Line, Mark, Outline, segments, short

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def path_data(path: QPainterPath) -> str:
    return "".join(
        command + " ".join(short(number) for point in points for number in point)
        for command, points in segments(path)
    )


def svg(marks: Sequence[Mark], size: QSize, title: str, font: str) -> bytes:
    width, height = size.width(), size.height()
    root = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "width": str(width),
            "height": str(height),
            "viewBox": f"0 0 {width} {height}",
            "font-family": f"'{font}', sans-serif",
        },
    )
    if title:
        SubElement(root, "title").text = _NOT_XML.sub("\ufffd", title)
    for mark in marks:
        if isinstance(mark, Outline):
            SubElement(root, "path", _outline(mark))
        else:
            SubElement(root, "text", _line(mark)).text = _NOT_XML.sub("\ufffd", mark.text)
    indent(root, "")
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _paint(name: str, color: QColor | None) -> dict[str, str]:
    if color is None:
        return {name: "none"}
    opacity = {f"{name}-opacity": short(color.alphaF())} if color.alpha() < 255 else {}
    return {name: color.name(), **opacity}


def _outline(outline: Outline) -> dict[str, str]:
    found = {"d": path_data(outline.path), **_paint("fill", outline.fill)}
    if outline.stroke is not None:
        found |= {**_paint("stroke", outline.stroke), "stroke-width": short(outline.width)}
        if outline.dashes:
            found["stroke-dasharray"] = " ".join(map(short, outline.dashes))
    return found


def _line(line: Line) -> dict[str, str]:
    return {
        "x": short(line.anchor.x()),
        "y": short(line.anchor.y()),
        "font-size": short(line.pixels),
        "font-weight": "600" if line.type_.bold else "400",
        "text-anchor": _ANCHORS[line.align],
        **_paint("fill", line.color),
    }
