"""The evidence and the focus node's sets, as the Live tab and the projector tell them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtGui import QColor

from bneditor.graph.blanket import Role
from bneditor.inference.assumptions import find_latent_confounders
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer
from bneditor.model.evidence import describe, interventions, is_known, without
from bneditor.model.network import Node
from bneditor.notation import format_log_probability
from bneditor.teaching.caveats import describe_latent_confounders
from bneditor.ui.kit.text import BODY, NORMAL, Lettering
from bneditor.ui.panels.sheet.writer import Chip, Writer
from bneditor.ui.state import observing
from bneditor.ui.state.session import Relations, Session

_CHIPS_AT_FIRST = 10
_ROLE_CAPTIONS = {Role.PARENT: "Parents", Role.CHILD: "Children", Role.COPARENT: "Co-parents"}


class SituationWriter(Writer):
    """In large lettering it is brief: no descriptions, no links and fewer names."""

    def __init__(
        self,
        session: Session,
        width: int,
        expanded: Collection[str],
        toggle: Callable[[str], None],
        fonts: Lettering = NORMAL,
    ) -> None:
        """`expanded` names the lists that are shown in full, and `toggle` changes that."""
        super().__init__(session, width, fonts)
        self._expanded = expanded
        self._toggle = toggle

    def link(self, text: str, tip: str, click: Callable[[], object]) -> None:
        if not self.fonts.large:
            super().link(text, tip, click)

    def evidence(self) -> None:
        session, colors = self.session, self.colors
        model, beliefs = session.model, session.beliefs
        result = None if beliefs.computing or Layer.BARS not in session.layers else beliefs.result
        known = without(model.evidence, interventions(model.evidence)) and result is not None
        measure = (
            "density"
            if model.network.continuous(without(model.evidence, interventions(model.evidence)))
            else "P(e)"
        )
        equals = "≈" if beliefs.sampled else "="
        chance = (
            f"{measure} {equals} {format_log_probability(result.log_evidence)}"
            if known and result is not None
            else ""
        )
        self.heading("Evidence", chance)
        if not model.evidence:
            advice = "None" if self.fonts.large else "None yet. Click a state to observe it."
            self.text(advice, colors.muted)
            self.space(8)
        else:
            self.link(
                "Clear",
                "Retract every finding",
                partial(observing.retract, session, model.evidence),
            )
            consistent = [node for node in model.evidence if node not in beliefs.conflict]
            if consistent:
                self._some("evidence", [self._finding(n, False) for n in consistent[::-1]])
        if beliefs.conflict:
            several = len(beliefs.conflict) > 1
            cause = (
                "These findings cannot all hold" if several else "This finding has probability 0"
            )
            remedy = "Click one to retract it" if several else "Click it to retract it"
            self.text(
                f"Impossible evidence. {cause}, so there is no posterior. {remedy}:", colors.error
            )
            self._some("conflict", [self._finding(node, True) for node in beliefs.conflict])
        if (sampled := beliefs.sampled) and Layer.BARS in session.layers:
            self.callout(
                sampled.caveat, colors.warning_soft if sampled.reliable else colors.error_soft
            )
        confounders = find_latent_confounders(model.network, model.network.nodes, model.evidence)
        if confounders and Layer.BARS in session.layers:
            self.callout(
                describe_latent_confounders(model.network, confounders), colors.warning_soft
            )
        if beliefs.failure:
            self.text(f"{beliefs.failure} d-separation and blankets still work.", colors.error)

    def _finding(self, node_id: NodeId, conflicting: bool) -> Chip:
        session, colors = self.session, self.colors
        node = session.model.network[node_id]
        text = describe(node, session.model.evidence[node_id])
        fill, ink = (
            (colors.error, colors.on_strong) if conflicting else (colors.observed, colors.text)
        )
        retract = partial(observing.retract, session, [node_id])
        return Chip(
            ("finding", node_id), f"{text}  ×", fill, ink, retract, f"Retract {text}", node_id
        )

    def focus(self, relations: Relations, remarks: Mapping[str, str]) -> None:
        session, colors = self.session, self.colors
        network, evidence = session.model.network, session.model.evidence
        node = network[relations.focus]
        self.heading("Focus" if session.selection.focus is not None else "Under the pointer")
        self.text(node.name, colors.text, self.fonts.title, most=3)
        if node.description and not self.fonts.large:
            self.text(node.description[:1000], colors.muted, most=3)
        if Layer.BARS in session.layers:
            self.bars("focus", node, 0, label_width([node], 130))
            for topic, remark in remarks.items():
                if topic:
                    more = partial(session.explanation_requested.emit, topic)
                    self.callout(remark, colors.connected_soft, more)
                else:
                    self.callout(remark, colors.warning_soft)
            self.space(-8)
        given = ""
        if evidence.keys() - {node.id} and not self.fonts.large:
            given = "given the other findings" if node.id in evidence else "given the evidence"
        found = relations.separation
        for layer, members, fill, ink in (
            (Layer.SEPARATED, found.separated, colors.panel, colors.muted),
            (Layer.CONNECTED, found.connected, colors.connected_soft, colors.connected_text),
        ):
            if layer in session.layers:
                self.heading(layer.value, given)
                if layer is Layer.SEPARATED:
                    why = partial(session.explanation_requested.emit, "paths")
                    self.link("Why?", "See the paths, and what blocks or opens them", why)
                self._nodes(layer.value, network.in_order(members), fill, ink)
        if Layer.BLANKET in session.layers:
            self._blanket(relations)

    def _blanket(self, relations: Relations) -> None:
        session, colors = self.session, self.colors
        evidence = session.model.evidence
        self.heading(Layer.BLANKET.value)
        if not all(is_known(evidence, node) for node in relations.blanket):
            self.link(
                "Observe all",
                "Observe the whole blanket, each member at its most probable state",
                partial(observing.observe_all, session, relations.blanket, session.model.evidence),
            )
        if not relations.blanket:
            self.text("None", colors.muted)
        elif self.fonts.large:  # the canvas has the roles
            self._nodes("blanket", [*relations.blanket], colors.blanket_soft, colors.blanket_text)
            return
        for role, caption in _ROLE_CAPTIONS.items():
            if members := [node for node, its in relations.blanket.items() if its is role]:
                self._nodes(caption, members, colors.blanket_soft, colors.blanket_text, caption)

    def _nodes(
        self,
        group: str,
        nodes: Sequence[NodeId],
        fill: QColor,
        ink: QColor,
        caption: str = "",
    ) -> None:
        session = self.session
        if not nodes:
            # An observed node is in neither list, whatever its paths to the focus.
            others = session.model.evidence.keys() - {session.selection.shown_focus}
            self.text("No unobserved node" if others else "None", self.colors.muted)
            self.space(8)
            return
        shown = nodes if group in self._expanded else nodes[: _CHIPS_AT_FIRST + 2]
        dashed = group == Layer.SEPARATED.value
        chips = [
            Chip((group, node), name, fill, ink, partial(session.go_to, node), name, node, dashed)
            for node, name in zip(shown, session.model.network.names(shown), strict=True)
        ]
        self._some(group, chips, caption, len(nodes))

    def _some(self, group: str, chips: list[Chip], caption: str = "", total: int = 0) -> None:
        """The first few chips of a long list, and one that shows the rest."""
        total, colors = total or len(chips), self.colors
        if total > _CHIPS_AT_FIRST + 1:
            expanded = group in self._expanded
            text = "Show fewer" if expanded else f"+{total - _CHIPS_AT_FIRST:,} more"
            toggle = partial(self._toggle, group)
            more = Chip((group, "more"), text, colors.control, colors.accent, toggle, text)
            chips = [more, *chips] if expanded else [*chips[:_CHIPS_AT_FIRST], more]
        self.chips(chips, caption)


def label_width(nodes: Iterable[Node], most: float) -> float:
    return min(max((BODY.width(state) for node in nodes for state in node.states), default=0), most)
