"""Which format some bytes are in, whatever their file is called."""

import re

from bneditor.errors import FileError
from bneditor.formats.unsupported import reject_unsupported

_COMMENTS = rb"(?:\s++|(?://|%)[^\r\n]*+|/\*(?s:.)*?\*/)*+"
_XML_PROLOG = rb"(?:[^<]++|<!--(?s:.)*?-->|<[?!])*+<(?:\w+:)?"
_GRAPH_NODE = rb'(?:"[^"\r\n]*+"|[\w.\x80-\xff]++|\{[^{}]*+\})[ \t]*+(?:\[[^\]]*+\][ \t]*+)?'
_LEGACY_VERTEX = rb"\S++[ \t]++(?-i:[1EOAUS]{1,3})(?:[ \t]++@\S++)?[ \t]*+(?>\r\n|[\r\n]|\Z)"
FORMAT_NAMES = "JSON, BIF, XMLBIF, XDSL, NET, DNE, DSC, PGMX, UAI, dagitty, DOT or Tetrad"
# The first that matches the start of the file, or of its first line that is not a comment.
_MARKS = [
    (name, re.compile(pattern, re.IGNORECASE))
    for name, pattern in (
        ("page", rb"(?=<)" + _XML_PROLOG + rb"html\b|<!doctype +html\b"),
        ("xmlbif", rb"(?=<)" + _XML_PROLOG + rb"(?:x?bif\b|network\s*>)"),
        ("xdsl", rb"(?=<)" + _XML_PROLOG + rb"smile\b"),
        ("pgmx", rb"(?=<)" + _XML_PROLOG + rb"probmodelxml\b"),
        ("native", rb"\{|\[\s*[^a-z\s]"),
        (
            "dsc",
            _COMMENTS + rb"(?:belief\s+network\b|network\b[^{]*\{[^}]*\}\s*(?:node|properties)\b)",
        ),
        ("bif", _COMMENTS + rb"(?:network|variable|probability)\b[^{]{0,300}\{"),
        ("dne", _COMMENTS + rb"bnet\b"),
        ("net", _COMMENTS + rb"(?:net|class\s+\w+|(?:\w+\s+)?node\s+\w+)" + _COMMENTS + rb"\{"),
        ("uai", rb"(?:\s++|#[^\r\n]*+)*+(?:bayes|markov)\s++[\d#]"),
        (
            "dot_reader",
            rb"(?:\s++|(?://|#)[^\r\n]*+|/\*(?s:.)*?\*/)*+(?:strict\s++)?(?:di)?graph\b"
            rb'\s*+(?:"(?:[^"\\]|\\.)*+"|[^\s{:]++)?' + _COMMENTS + rb"\{",
        ),
        ("tetrad", rb"(?:[^\r\n]*+[\r\n]++){0,20}?\s*+graph nodes:"),
        # With other text before them. That is usual for dagitty; the other readers name its line.
        ("native", rb'(?s:.){0,1000}?"format"\s*:'),
        ("dagitty", rb"(?!<)(?s:.)*?\b(?:p?dag|mag|pag)\s*+\w*+\s*+\{"),
        ("dne", rb"(?!<)(?s:.)*?\bbnet\s+\w+\s*\{"),
        ("dsc", rb"(?!<)(?s:.)*?\bbelief network\s*\""),
        ("net", rb"(?!<)(?s:.)*?\bpotential\s*\([^()]{0,300}\)\s*\{"),
        ("bif", rb"(?!<)(?s:.)*?\b(?:network|variable|probability)\b[^{<]{0,300}\{"),
        # These two have no keyword.
        ("dagitty_legacy", rb"(?:%b)++(?:\s++\S|\Z)" % _LEGACY_VERTEX),
        ("dagitty", rb"%b(?:[;\r\n][;\s]*+%b)*+(?:->|<-|--\s)" % (_GRAPH_NODE, _GRAPH_NODE)),
    )
]


def recognise(data: bytes) -> str:
    """The name of the module that reads them."""
    # Without its zero bytes and byte order mark, any Unicode encoding starts as ASCII does.
    start = data[: 2**20].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not start:
        raise FileError("The file is empty.")
    reject_unsupported(start)
    for name, mark in _MARKS:
        if mark.match(start):
            return name
    raise FileError(
        f"This is not a model in a known format: {FORMAT_NAMES}. A Netica .neta file must be saved "
        "as .dne first, a Hugin .hkb file as .net, and a BayesiaLab .xbl file as .bif or .net."
    )


def looks_like_table(text: str) -> bool:
    """Whether pasted text that is no model was meant as data."""
    lines = text[:100_000].splitlines()[:30]
    return "{" not in text[:1000] and any(
        2 * sum(mark in line for line in lines) > max(len(lines), 3) for mark in "\t,;"
    )
