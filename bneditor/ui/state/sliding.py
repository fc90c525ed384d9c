"""Observing a continuous node by pointing at its curve, or by typing."""

from PySide6.QtCore import Qt

from bneditor.editing import findings
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Intervention, Observation, hard_finding
from bneditor.model.snapshot import Model
from bneditor.notation import tidy_value
from bneditor.ui.state import observing
from bneditor.ui.state.session import Session

_NEAR = 0.025  # of the axis


class Slider:
    """One press on a curve. Places are shares of its axis, which stays as it was at the press."""

    def __init__(self, session: Session, node: NodeId, keys: Qt.KeyboardModifier) -> None:
        self._session = session
        self._node = node
        self._plot = session.beliefs.plot(session.model.network[node])
        self._old = session.model.evidence.get(node)
        self._asked_to_set = bool(keys & Qt.KeyboardModifier.ControlModifier)

    def _entered(self, model: Model, share: float, keep_kind: bool) -> Model:
        if (plot := self._plot) is None:
            return model
        # An exact value could never be hit by hand, though it may be all that is possible.
        densities = (plot.density if plot.value is None else plot.before, plot.prior)
        exact = (value for each in densities if each for value, _ in each.exact_values)
        near = (tidy_value(v) for v in exact if abs(plot.axis.share(v) - share) <= _NEAR)
        doing = self._asked_to_set or (keep_kind and isinstance(self._old, Intervention))
        value = next(near, plot.axis.value(share))
        finding = Intervention(value=value) if doing else Observation(value=value)
        return findings.enter(model, {self._node: finding})

    def move(self, share: float) -> None:
        document = self._session.document
        if (moved := self._entered(document.revision.model, share, True)) != document.model:
            document.preview(moved)

    def drop(self, share: float) -> None:
        self._session.edit("Observe", lambda model: self._entered(model, share, True))

    def click(self, share: float) -> None:
        """On the value that is there, it retracts."""
        plot, switching = self._plot, self._asked_to_set and isinstance(self._old, Observation)
        on_value = (
            plot and plot.value is not None and abs(plot.axis.share(plot.value) - share) <= _NEAR
        )
        if on_value and not switching:
            observing.retract(self._session, [self._node])
        else:
            self._session.edit("Observe", lambda model: self._entered(model, share, False))


def enter_value(session: Session, node: NodeId, doing: bool, text: str) -> bool:
    """A value as typed. No text retracts the node's finding."""

    def change(model: Model) -> Model:
        if not text.strip():
            return findings.retract(model, [node])
        found = model.network[node]
        finding = (
            hard_finding(Intervention, found, text)
            if doing
            else hard_finding(Observation, found, text)
        )
        return findings.enter(model, {node: finding})

    return session.edit("Intervene" if doing else "Observe", change)
