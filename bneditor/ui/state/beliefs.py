"""The posteriors that follow the document."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from bneditor.errors import Error
from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.inference.mixture import Mixture
from bneditor.inference.result import Result, Sampled
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence
from bneditor.model.network import Network, Node
from bneditor.progress import check_cancelled
from bneditor.teaching.curves import Axis, Plot
from bneditor.ui.state.answers import ENOUGH_SAMPLES, Answer, Values, answer_of, ask, moved_nodes
from bneditor.ui.state.tasks import TaskManager, TaskSlot

T = TypeVar("T")
# Each node's states and old values.
type _Ticks = Mapping[NodeId, tuple[tuple[str, ...], Values | Mixture]]

# An answer this late is announced, and the old numbers are taken down until it comes.
LATE_MS = 150
_PRIOR_DELAY_MS = 250
_SAMPLES_A_STEP = 20_000  # the most that one refinement of an estimate adds


class Beliefs(QObject):
    changed = Signal()  # sent only for what happens after `follow` has returned

    def __init__(self, parent: QObject, tasks: TaskManager) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._posterior_slot = tasks.create_slot()
        self.query_slots: list[TaskSlot] = []
        self._prior_slot = self.create_query_slot()
        self._refinement_slot = self.create_query_slot()
        self.observation_slot = self.create_query_slot()
        tasks.shutting_down.connect(self._stop_timers)
        self._late_timer = QTimer(self, singleShot=True, interval=LATE_MS)
        self._late_timer.timeout.connect(self._become_late)
        self._prior_timer = QTimer(self, singleShot=True, interval=_PRIOR_DELAY_MS)
        self._prior_timer.timeout.connect(self._ask_prior)
        self._following = self._still = False
        self.reset()

    def reset(self) -> None:
        self._engine = Engine(Network())  # only the worker's thread uses it
        self._asked: tuple[Network, Evidence] | None = None
        self._previewing = False
        self._now: Answer | None = None
        self._ticks: _Ticks = {}
        # The last possible answer outside a drag, and its ticks.
        self._settled: Answer | None = None
        self._settled_ticks: _Ticks = {}
        self._prior: Answer | None = None
        self.computing = False
        self.late = False
        self.failure = ""

    @property
    def result(self) -> Result | None:
        return self._now.result if self._now else None

    @property
    def conflict(self) -> Evidence:
        """The findings that cannot hold together, as long as they are still the evidence."""
        return self._now.result.conflicting if self._now and not self.computing else {}

    def posterior(self, node: Node) -> Values | None:
        return self._now.of(node) if self._now else None

    def margins(self, node: Node) -> Values | None:
        """Half the 95% interval of each state, if the posterior is an estimate."""
        return (
            self._now.margins.get(node.id)
            if self._now and self._now.margins and self.posterior(node)
            else None
        )

    @property
    def sampled(self) -> Sampled | None:
        return self._now.result.sampled if self._now else None

    @property
    def refining(self) -> bool:
        return self._refinement_slot.busy

    def before(self, node: Node) -> Values | None:
        """The posterior before the last change that moved any, if it moved this one."""
        tick = self._ticks.get(node.id)
        current = tick and tick[0] == node.states and self.posterior(node)
        return tick[1] if tick and current and isinstance(tick[1], tuple) else None

    def plot(self, node: Node) -> Plot | None:
        """What a continuous node shows. Its axis stands still while it is dragged."""
        prior = self._now.result.priors.get(node.id) if self._now else None
        if self._now is None or self._asked is None or prior is None or not node.continuous:
            return None
        finding, now = self._asked[1].get(node.id), self._now.result.densities.get(node.id)
        value = finding.value if finding else None
        framed = now if value is None else Mixture(value, 0)
        if value is not None and self._previewing and self._settled:
            framed = self._settled.result.densities.get(node.id)
        before = self._ticks.get(node.id, ((), None))[1]
        earlier = before if isinstance(before, Mixture) else None
        return Plot(Axis.of(prior, framed), prior, now, earlier, value, bool(self.sampled))

    def prior(self, node: Node) -> Values | None:
        current = self._prior and self._asked and self._prior.result.network is self._asked[0]
        return self._prior.of(node) if self._prior and current else None

    def follow(self, network: Network, evidence: Evidence, previewing: bool) -> None:
        self._previewing = previewing
        if self._asked and self._asked[0] is network and self._asked[1] == evidence:
            if not self.computing:
                self._settle()
            return
        self._asked = (network, evidence)
        self._ask(lambda inquiry: ask(inquiry, evidence), self._receive)

    def tick_from(self, previous: Evidence | None) -> None:
        """Put the ticks where this evidence had the bars, whatever was really shown last."""
        evidence = self._asked[1] if self._asked else {}
        both = (evidence if previous is None else previous, evidence)
        self._ask(lambda inquiry: [ask(inquiry, each) for each in both], self._receive_two)

    def preset(
        self, network: Network, evidence: Evidence, now: Result | None, before: Result | None
    ) -> None:
        """Take answers that were worked out elsewhere, so that no job is ever started."""
        self._asked = (network, evidence)
        if now is not None:
            self._still = True
            self._receive_two([answer_of(now if before is None else before), answer_of(now)])
            self._interrupt()

    def _ask(self, work: Callable[[Inquiry], T], receive: Callable[[T], None]) -> None:
        self._interrupt()
        self.computing = self._following = True
        try:
            self._posterior_slot.submit(self._job(work), receive, self._fail)
        finally:
            self._following = False
        if self.computing and not self._late_timer.isActive():
            self._late_timer.start()

    def create_query_slot(self) -> TaskSlot:
        """Create a slot for `inquire`. Any change of network or evidence cancels its task."""
        self.query_slots.append(self._tasks.create_slot(same_thread_as=self._posterior_slot))
        return self.query_slots[-1]

    def inquire(
        self,
        slot: TaskSlot,
        work: Callable[[Inquiry], T],
        done: Callable[[T], None],
        failed: Callable[[Error], None],
        sync_timeout: float = 0,
    ) -> None:
        """Put further queries to the engine, once the posteriors are in."""
        slot.submit(self._job(work), done, failed, sync_timeout=sync_timeout)

    def _stop_timers(self) -> None:
        self._late_timer.stop()
        self._prior_timer.stop()

    def _interrupt(self) -> None:
        self._prior_timer.stop()
        for slot in self.query_slots:
            slot.cancel()

    def _job(self, work: Callable[[Inquiry], T]) -> Callable[[], T]:
        engine, network = self._engine, self._asked[0] if self._asked else Network()

        def job() -> T:
            engine.update(network)
            return work(Inquiry(engine, check_cancelled))

        return job

    def _receive_two(self, answers: list[Answer]) -> None:
        self._settled, self._settled_ticks = answers[0], {}
        self._receive(answers[1])

    def _receive(self, answer: Answer) -> None:
        self._now, self.failure = answer, ""
        before, ticks = self._settled, self._settled_ticks
        if before and before.result.exact != answer.result.exact:
            ticks = {}  # they would show nothing but the estimate's noise
        elif before and (moved := moved_nodes(answer, before)):
            network, old = before.result.network, before.result.densities
            ticks = {n: (network[n].states, before.values.get(n) or old[n]) for n in moved}
        self._ticks = {
            node: tick
            for node, tick in ticks.items()
            if node in answer.values or node in answer.result.densities
        }
        self._settle()
        if self._asked and not self._asked[1]:
            self._prior = answer
        elif answer.result.exact and (
            not self._prior or self._prior.result.network is not answer.result.network
        ):
            self._prior_timer.start()
        self._refine()
        self._finish()

    def _refine(self) -> None:
        sampled = None if self._still else self.sampled
        if self._asked and sampled and sampled.samples < ENOUGH_SAMPLES:
            wanted = sampled.samples + min(sampled.samples, _SAMPLES_A_STEP)
            work = partial(ask, evidence=self._asked[1], samples=min(wanted, ENOUGH_SAMPLES))
            self.inquire(self._refinement_slot, work, self._receive_finer, lambda _: None)

    def _receive_finer(self, answer: Answer) -> None:
        self._now = answer
        self._settle()
        self._prior = self._prior if self._asked and self._asked[1] else answer
        self._refine()
        self.changed.emit()

    def _settle(self) -> None:
        if not self._previewing and self._now and self._now.result.possible:
            self._settled, self._settled_ticks = self._now, self._ticks

    def _fail(self, error: Error) -> None:
        self._now, self.failure = None, str(error)
        self._finish()

    def _finish(self) -> None:
        self.computing = self.late = False
        self._late_timer.stop()
        if not self._following:
            self.changed.emit()

    def _become_late(self) -> None:
        self._now, self.late, self.failure = None, True, ""
        self.changed.emit()

    def _ask_prior(self) -> None:
        def keep(answer: Answer) -> None:
            self._prior = answer

        self.inquire(
            self._prior_slot, lambda inquiry: answer_of(inquiry.given({})), keep, lambda _: None
        )
