"""The one or two sentences that the Live tab adds about the focus."""

from PySide6.QtCore import QObject, QTimer, Signal

from bneditor.inference.inquiry import Inquiry
from bneditor.model.evidence import interventions
from bneditor.teaching.case import Case
from bneditor.teaching.caveats import describe_unset_tables
from bneditor.teaching.topics.doing import seeing_instead_text
from bneditor.teaching.topics.explaining_away import explained_away_text, explaining_away
from bneditor.ui.state.session import Session

_DELAY_MS = 60  # the click's own frame comes first


class Remarks(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._slot = session.beliefs.create_query_slot()
        self._asked: object = None
        self.texts: dict[str, str] = {}  # by the topic that tells more, if one does
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._ask)
        session.changed.connect(self._follow)
        session.tasks.shutting_down.connect(self._shut_down)

    def _shut_down(self) -> None:
        self._session.changed.disconnect(self._follow)
        self._timer.stop()

    def _follow(self) -> None:
        session, focus = self._session, self._session.selection.focus
        model, beliefs = session.model, session.beliefs
        asked = (
            focus,
            model.network,
            model.evidence,
            beliefs.computing,
            session.preferences.notation,
        )
        if asked == self._asked:
            return
        self._asked, self.texts = asked, {}
        self._slot.cancel()
        self._timer.stop()
        if (
            focus is not None
            and not beliefs.computing
            and beliefs.result is not None
            and beliefs.result.possible
        ):
            self._timer.start()

    def _ask(self) -> None:
        session, focus = self._session, self._session.selection.focus
        evidence, previous = session.model.evidence, session.previous_evidence
        has_unset = any(node.distribution.has_unset for node in session.model.network)
        if focus is None or not (previous or interventions(evidence) or has_unset):
            return
        notation = session.preferences.notation

        def work(inquiry: Inquiry) -> dict[str, str]:
            case = Case(inquiry, evidence, [focus], previous=previous, notation=notation)
            away = explaining_away(case, focus) if previous else None
            unset_tables = case.find_unset_tables([focus], [evidence])
            return {
                "": describe_unset_tables(case.network, unset_tables, "This posterior"),
                "changes": explained_away_text(case, away) if away else "",
                "doing": seeing_instead_text(case),
            }

        session.beliefs.inquire(self._slot, work, self._show, lambda _: None)

    def _show(self, texts: dict[str, str]) -> None:
        self.texts = {topic: text for topic, text in texts.items() if text}
        if self.texts:
            self.changed.emit()
