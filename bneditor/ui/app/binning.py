"""The dialog that discretises a continuous node."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from bneditor.editing import binning
from bneditor.editing.discretisation import discretise, find_continuous_ancestors
from bneditor.editing.kinds import Kind, change_kind
from bneditor.errors import Error, listing
from bneditor.inference.joints import compute_priors
from bneditor.inference.mixture import Mixture
from bneditor.model.dag import NodeId
from bneditor.model.snapshot import Model
from bneditor.notation import format_probability
from bneditor.ui.app.forms import Form
from bneditor.ui.kit.widgets import label
from bneditor.ui.state.retyping import Binning
from bneditor.ui.state.session import Session

_MOST_LISTED = 6


def open_binning_form(window: QWidget, session: Session, request: Binning) -> None:
    """Open the dialog once the node's prior, which it previews, is computed."""
    session.edit_runner.run_computation(
        "Discretise",
        lambda model, _: compute_priors(model.network, [request.node]).density(request.node),
        lambda prior: BinningForm(window, session, request, prior).open(),
    )


class BinningForm(Form):
    def __init__(self, window: QWidget, session: Session, request: Binning, prior: Mixture) -> None:
        super().__init__(window, "Discretise", "Discretise", lambda: None)
        self._session = session
        self._request = request
        self._prior = prior
        network, node = session.model.network, request.node
        name, words = network[node].name, []
        if (child_id := request.child) is not None:
            child = network[child_id].name
            words.append(f"The discrete node {child} cannot depend on the continuous {name}.")
            if network.continuous(below := network.dag.children[child_id]) == list(below):
                role = QDialogButtonBox.ButtonRole.ActionRole
                self.instead = self.buttons.addButton("Make the child continuous", role)
                self.instead.clicked.connect(lambda: self._make_continuous(child_id))
        words.append(f"{name} will get a state for each bin.")
        if above := find_continuous_ancestors(network, node):
            words.append(f"So will its continuous ancestors: {listing(network.names(above), 6)}.")
        self.bins = QSpinBox(minimum=2, maximum=binning.MOST_BINS, value=4)
        self.cuts = QLineEdit()
        self.preview = label(tone="muted", wrap=True)
        self.problem = label(tone="error", wrap=True)
        layout = QFormLayout(self)
        layout.setSizeConstraint(QFormLayout.SizeConstraint.SetMinimumSize)
        layout.addRow(label(" ".join(words), wrap=True))
        layout.addRow("&Equally likely bins", self.bins)
        layout.addRow("Or &cut points", self.cuts)
        layout.addRow(self.problem)
        layout.addRow(self.preview)
        layout.addRow(self.buttons)
        self.cuts.setMinimumWidth(340)
        self.preview.setMinimumHeight(_MOST_LISTED * self.fontMetrics().lineSpacing())
        self.preview.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.bins.valueChanged.connect(self._suggest)
        self.cuts.textChanged.connect(self._show_bins)
        self.rejected.connect(session.edit_runner.slot.cancel)
        self._suggest()

    def _suggest(self) -> None:
        cuts = binning.even_cuts(self._prior, self.bins.value())
        self.cuts.setText(binning.cuts_text(cuts))

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _show_bins(self) -> None:
        self._session.edit_runner.slot.cancel()
        try:
            cuts = binning.parse_cuts(self.cuts.text())
        except Error as error:
            self.go.setEnabled(False)
            self.preview.clear()
            self._show_problem(str(error))
            return
        masses = binning.compute_bin_probabilities(self._prior, cuts)
        lines = [
            f"{name}: {format_probability(mass)}"
            for name, mass in zip(binning.bin_names(cuts), masses, strict=True)
        ]
        if len(lines) > _MOST_LISTED:
            lines[_MOST_LISTED - 2 : -1] = ["…"]
        self.go.setEnabled(True)
        self.preview.setText("\n".join(lines))
        self._show_problem("")

    def accept(self) -> None:
        """Stay open until the edit has succeeded, so that a refusal can be answered here."""
        (node, then, _), cuts = self._request, binning.parse_cuts(self.cuts.text())
        self.go.setEnabled(False)
        self._session.edit_runner.run_computation(
            "Discretise",
            lambda model, _: then(discretise(model, node, cuts)),
            self._commit,
            lambda error: self._show_problem(str(error)),
        )

    def _commit(self, edited: Model) -> None:
        self._session.edit("Discretise", lambda _: edited)
        super().accept()

    def _make_continuous(self, child: NodeId) -> None:
        then = self._request.then
        self.reject()
        self._session.edit_runner.run_removal(
            "Add Arrow",
            lambda model, force: then(change_kind(model, child, Kind.CONTINUOUS, force)),
        )
