"""XML as model files hold it: a DTD is accepted, and entities are refused."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self
from xml.etree import ElementTree
from xml.parsers import expat

from bneditor import progress
from bneditor.errors import TooLargeError
from bneditor.formats.extent import check_named
from bneditor.formats.foreign.text import at_line
from bneditor.model import limits

_CHUNK = 2**18
# The text is decoded already, and JavaBayes wrote a declaration that is not well-formed.
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>", re.IGNORECASE)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True, eq=False)
class Element:
    """Tags and the names of attributes are in lower case, without a namespace."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list[Self] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    def all(self, path: str) -> list[Self]:
        """Along tags joined by "/", of which "*" is any."""
        found = [self]
        for tag in path.split("/"):
            found = [child for each in found for child in each.children if tag in (child.tag, "*")]
        return found

    def one(self, path: str) -> Element:
        """An empty one if there is none."""
        first, *others = self.all(path) or [Element("", {}, self.line)]
        if others:
            raise at_line(others[0].line, f"<{first.tag}> is given twice.")
        return first

    def walk(self) -> Iterator[Self]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(text: str, holder: str, node: str = "") -> Element:
    """The elements in `holder` are the network's nodes: those with the tag `node`, or else all."""
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)
    parser, open_elements, count = expat.ParserCreate("utf-8"), [Element("", {}, 1)], 0
    nodes = Counter[Element]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if len(open_elements) > limits.NESTING or count > limits.ELEMENTS:
            raise TooLargeError(
                f"Line {parser.CurrentLineNumber}: the limit is {limits.ELEMENTS:,} elements, "
                f"nested {limits.NESTING} deep."
            )
        lowered = {name.lower(): value for name, value in attributes.items()}
        element = Element(tag.rpartition(":")[2].lower(), lowered, parser.CurrentLineNumber)
        if (parent := open_elements[-1]).tag == holder and node in ("", element.tag):
            nodes[parent] += 1
            check_named(nodes[parent])
        parent.children.append(element)
        open_elements.append(element)

    def refuse_entity(name: str, *_: object) -> None:
        raise at_line(parser.CurrentLineNumber, f'XML entities such as "{name}" are not accepted.')

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        for offset in range(0, len(text), _CHUNK):
            progress.advance(0.4 * offset / len(text))
            parser.Parse(text[offset : offset + _CHUNK], False)
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise at_line(
            error.lineno, f"the XML is damaged: {expat.ErrorString(error.code)}."
        ) from None
    return open_elements[0].children[0]


def printable(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def add(
    parent: ElementTree.Element, tag: str, text: str = "", **attributes: str
) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = text or None
    return element


def serialise(root: ElementTree.Element) -> str:
    ElementTree.indent(root)
    text = printable(ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
