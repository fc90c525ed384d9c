"""A report as plain text."""

from bneditor.model.network import Network
from bneditor.teaching.report import (
    Block,
    Dots,
    Formula,
    Grid,
    Heading,
    Item,
    Nodes,
    Report,
    Span,
    Text,
    Tone,
)


def as_text(report: Report, network: Network) -> str:
    return "\n".join(line for block in report.blocks for line in _lines(block, network)).strip("\n")


def _lines(block: Block, network: Network) -> list[str]:
    match block:
        case Heading(text):
            return ["", f"{text}:"]
        case Text(text, tone):
            return [] if tone is Tone.HINT else [text]
        case Nodes(caption, nodes):
            return [f"{caption}: {', '.join(network.names(nodes)) or '(none)'}"]
        case Item(title, detail, badge):
            return [f"  {title}" + f"  [{badge}]" * bool(badge), *[f"    {detail}"] * bool(detail)]
        case Span(title, value):
            return [f"  {title}: {value}"]
        case Dots(label, count):
            return [f"  {label}: {count:,}"]
        case Formula(terms):
            texts = (
                "".join(f"[{t}]" if struck else t for t, struck in term.parts) for term in terms
            )
            return ["  " + " ".join(texts)]
        case Grid(header, rows, labels, marked, _, over):
            widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
            indent = " " * (sum(widths[:labels]) + 2 * labels + 2)
            return [indent + over] * bool(over) + [
                (
                    "  "
                    + "  ".join(map(str.ljust, row, widths, strict=False))
                    + "  ≠" * (index in marked)
                ).rstrip()
                for index, row in enumerate([header, *rows], -1)
            ]
    return []  # a button has nothing to say
