"""Formats that are recognised but not read, each with a way to convert it."""

import re

from bneditor.errors import FileError

_XML_ROOT = rb"(?=<)(?:[^<]++|<!--(?s:.)*?-->|<[?!])*+<(?:\w+:)?%b\b"
_EXPORT_GRAPH = "Convert it to DOT, for example with networkx."
# A signature at the start of the file, what the file is, and what to do with it.
_FORMATS = [
    (re.compile(signature, re.IGNORECASE), name, advice)
    for signature, name, advice in (
        (
            rb"(?:\s*+//[^\r\n]*+){0,5}?\s*+(?://\s*Elvira format|(?:bnet|idiagram|dan)\s*\")"
            rb"|(?:\s*+//[^\r\n]*+)*+\s*+(?:bnet|idiagram)\b(?s:.){0,5000}?\(finite-states\)",
            "an Elvira network",
            "Open it in OpenMarkov and save it as .pgmx.",
        ),
        (
            rb'\{\s*"model"\s*:\s*\{(?s:.)*?"(?:networks|dataSets)"\s*:',
            "an AgenaRisk model",
            "Export its tables from AgenaRisk, and enter them here or in a BIF file.",
        ),
        (
            rb"net\s+\w+\s*\{\s*HEADER\s*=",
            "a network in GeNIe's old DSL format",
            "Open it in GeNIe and save it as .xdsl.",
        ),
        (
            _XML_ROOT % b"analysisnotebook",
            "an MSBNx network (XBN)",
            "Save it as .dsc in MSBNx.",
        ),
        (
            _XML_ROOT % b"bayesnet",
            "a Tetrad network in XML",
            "Save its graph as text in Tetrad.",
        ),
        (_XML_ROOT % b"pmml", "a PMML model", "Export it as BIF or XMLBIF from its program."),
        (_XML_ROOT % b"graphml", "a GraphML graph", _EXPORT_GRAPH),
        (_XML_ROOT % b"gexf", "a GEXF graph", _EXPORT_GRAPH),
        (rb"(?:creator[^\n]*\s+)?graph\s*\[\s*\w+\s+[^\s=]", "a GML graph", _EXPORT_GRAPH),
        (rb"\*(?:vertices|network)\b", "a Pajek graph", _EXPORT_GRAPH),
        (
            rb"\xac\xed\x05",
            "a serialised Java object, such as a Tetrad session or a Weka model",
            "Save the graph as text, or the network as XMLBIF, in that program.",
        ),
        (
            rb"(?-i:RD[XA][23]\n|X\n[\x02\x03][\x02-\x05])",
            "an R data file",
            "Export the network with bnlearn's write.net or write.bif.",
        ),
        (
            rb"\x80[\x02-\x05](?-i:[\x95c}])",
            "a Python pickle, which is not opened because loading it can run code",
            "Save the network as BIF or XMLBIF from Python.",
        ),
        (
            rb"//\s*~->\[CASE-1\]",
            "a Netica case file, which holds data and no model",
            "Open it as data.",
        ),
    )
]


def reject_unsupported(header: bytes) -> None:
    """Raise `FileError` if `header`, a file's start without zero bytes, has a signature."""
    for signature, name, advice in _FORMATS:
        if signature.match(header):
            raise FileError(f"This is {name}. bneditor does not read that format. {advice}")
