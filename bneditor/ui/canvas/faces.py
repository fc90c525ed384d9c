"""What each node and arrow should look like right now, as plain values that can be compared."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from bneditor.graph.blanket import Role
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Layer
from bneditor.model.evidence import Finding, Intervention, Likelihood, interventions
from bneditor.notation import Notation, format_distribution
from bneditor.teaching.curves import Plot
from bneditor.teaching.parameters import kind_label
from bneditor.ui.kit.text import Lettering
from bneditor.ui.kit.theme import Colors
from bneditor.ui.state.answers import Values
from bneditor.ui.state.session import Session


class Standing(IntEnum):
    PLAIN = auto()
    FOCUS = auto()
    CONNECTED = auto()
    SEPARATED = auto()


class Stroke(IntEnum):
    PLAIN = auto()
    OPEN = auto()
    SELECTED = auto()
    CYCLE = auto()
    BLOCKED = auto()
    CUT = auto()
    LINK = auto()
    HIDDEN = auto()


class Style(NamedTuple):
    colors: Colors
    notation: Notation
    bars: bool
    lettering: Lettering


class Face(NamedTuple):
    states: tuple[str, ...]
    values: Values | None = None
    before: Values | None = None
    observed: int | None = None
    conflicting: bool = False
    standing: Standing = Standing.PLAIN
    role: Role | None = None
    selected: bool = False
    caveat: str = ""
    badge: str = ""  # the kind of finding
    ruled_out: tuple[int, ...] = ()
    mark: str = ""  # an explanation's tag
    plot: Plot | None = None
    value: float | None = None  # of a continuous node's finding
    kind: str = ""
    margins: Values | None = None  # of an estimate

    @property
    def told_state(self) -> int | None:
        """Where there is room for one state: the observed, the first of two, or the likeliest."""
        if self.observed is not None or not self.values:
            return self.observed
        return 0 if len(self.values) == 2 else self.values.index(max(self.values))

    def format_values(self, notation: Notation) -> Sequence[str]:
        """Return the text of each state's probability, or none while the bars are hidden."""
        is_estimate = self.margins is not None
        return format_distribution(self.values, notation, is_estimate) if self.values else []


class Touch(NamedTuple):
    """What the pointer or a gesture adds to a face."""

    pointed: bool = False
    state: int | None = None
    forbidden: bool = False
    hidden_neighbours: str = ""  # such as "+2 parents", if they are outside the picture


def style_of(session: Session) -> Style:
    bars = Layer.BARS in session.layers
    return Style(session.colors, session.preferences.notation, bars, session.lettering)


class Faces(dict[NodeId, Face]):
    """Each is worked out when it is first asked for, so nodes out of view cost nothing."""

    def __init__(self, session: Session) -> None:
        self._model, self._beliefs, layers = session.model, session.beliefs, session.layers
        self._tags = session.marks.tags if session.marks else {}
        relations = None if session.marks else session.relations  # one story at a time
        self._standings: dict[NodeId, Standing] = {}
        if relations:
            found = relations.separation
            if Layer.CONNECTED in layers:
                self._standings |= dict.fromkeys(found.connected, Standing.CONNECTED)
            if Layer.SEPARATED in layers:
                self._standings |= dict.fromkeys(found.separated, Standing.SEPARATED)
            self._standings[relations.focus] = Standing.FOCUS
        self._roles = relations.blanket if relations and Layer.BLANKET in layers else {}
        self._bars = Layer.BARS in layers
        self._ticks = self._bars and Layer.TICKS in layers
        self._selected, self._conflict = session.selection.chosen.nodes, self._beliefs.conflict
        self._estimated = self._bars and self._beliefs.sampled is not None
        self._drafts = session.document.revision.drafts

    @property
    def haloed(self) -> set[NodeId]:
        return {*self._selected, *self._roles}

    def block(self, node: NodeId) -> Face:
        """As much as shows from far away, which is quicker."""
        if node in self._model.evidence or node in self._roles or node in self._tags:
            return self[node]
        return _PLAIN_FACES[self._standings.get(node, Standing.PLAIN)]

    def __missing__(self, at: NodeId) -> Face:
        node, finding = self._model.network[at], self._model.evidence.get(at)
        beliefs, bars, known = self._beliefs, self._bars, finding.state if finding else None
        caveat = "draft" if at in self._drafts else "not set" * node.distribution.has_unset
        caveat *= bars
        if node.latent:
            caveat = f"latent · {caveat}" if caveat else "latent"
        plot = beliefs.plot(node) if bars and not node.states else None
        self[at] = face = Face(
            node.states,
            beliefs.posterior(node) if bars else None,
            beliefs.before(node) if self._ticks and known is None else None,
            known,
            at in self._conflict,
            self._standings.get(at, Standing.PLAIN),
            self._roles.get(at),
            at in self._selected,
            caveat,
            _badge(finding) if finding else "",
            finding.ruled_out if isinstance(finding, Likelihood) else (),
            self._tags.get(at, ""),
            plot if self._ticks or plot is None else plot._replace(before=None),
            finding.value if finding else None,
            kind_label(node) if bars else "",
            beliefs.margins(node) if self._estimated else None,
        )
        return face


_PLAIN_FACES = {standing: Face((), standing=standing) for standing in Standing}


def _badge(finding: Finding) -> str:
    if isinstance(finding, Likelihood):
        return "narrowed" if finding.only_rules_out else "weighted"
    return "do" if isinstance(finding, Intervention) else "observed"


def arrow_strokes(session: Session) -> dict[Arrow, Stroke]:
    """The arrows that are not plain."""
    model, marks, relations = session.model, session.marks, session.relations
    strokes: dict[Arrow, Stroke] = {}
    if marks:
        strokes = dict.fromkeys(marks.lit, Stroke.OPEN) | dict.fromkeys(
            marks.blocked, Stroke.BLOCKED
        )
        strokes |= dict.fromkeys(marks.dashed, Stroke.LINK)
    elif relations and Layer.PATHS in session.layers:
        strokes = dict.fromkeys(relations.separation.open_arrows, Stroke.OPEN)
    for node in interventions(model.evidence):
        strokes |= {(parent, node): Stroke.CUT for parent in model.network[node].parents}
    return strokes | dict.fromkeys(session.selection.chosen.arrows, Stroke.SELECTED)
