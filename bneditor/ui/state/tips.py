"""What a tooltip or a screen reader says about a node."""

from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer
from bneditor.notation import (
    format_distribution,
    format_margin,
    format_precise,
    unrounded,
)
from bneditor.teaching.curves import in_words
from bneditor.teaching.parameters import definitions, unset_meaning
from bneditor.ui.state.session import Session


def describe(session: Session, node_id: NodeId, state: int | None) -> str:
    """The node, or one of its states."""
    node, beliefs = session.model.network[node_id], session.beliefs
    values = beliefs.posterior(node) if Layer.BARS in session.layers else None
    if state is None:
        lines = [
            node.name + f" ({node.identifier})" * bool(node.identifier),
            node.description[:2000],
            "Latent: it cannot be measured." * node.latent,
        ]
        if Layer.BARS in session.layers and (plot := beliefs.plot(node)):
            told = (
                ("Now", plot.density),
                ("Before the last change", plot.before),
                ("Prior", plot.prior),
            )
            digits, mark = (3, " (approximate)") if beliefs.sampled else (5, "")
            lines += [f"{when}: {in_words(each, digits)}{mark}" for when, each in told if each]
        lines += definitions(session.model.network, node, 4)
        if node.distribution.has_unset:
            unset = node.distribution.unset_rows
            lines.append(
                f"{unset.sum():,} of {len(unset):,} rows are not set, and {unset_meaning(node)}."
            )
        return "\n".join(filter(None, lines))
    lines = [f"{node.name} = {node.states[state]}"]
    notation, margins = session.preferences.notation, beliefs.margins(node)
    for label, known in (
        ("Now", values),
        ("Before the last change", values and beliefs.before(node)),
        ("Prior", values and beliefs.prior(node)),
    ):
        if known:
            text = (
                format_distribution(known, notation, True)[state]
                if margins or (beliefs.sampled and known is not values)
                else format_precise(unrounded(known)[state], notation)
            )
            lines.append(f"{label}: {text}")
    if margins and values:
        lines[1] += f" {format_margin(margins[state], notation)}"
    return "\n".join(lines)
