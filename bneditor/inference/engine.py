"""The engine behind the editor, the command line and the Python API."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bneditor.errors import ModelError, TooLargeError
from bneditor.inference.compiled import Compiled, changed_nodes
from bneditor.inference.conflict import minimal_conflict
from bneditor.inference.decomposition import infer_by_decomposition
from bneditor.inference.factoring import Factoring
from bneditor.inference.hybrid import mixtures
from bneditor.inference.mixture import Mixture
from bneditor.inference.ordering import Order, find_order
from bneditor.inference.plan import make_plan
from bneditor.inference.propagation import Propagation
from bneditor.inference.result import Explanation, Result
from bneditor.inference.weighting import Weighting
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Intervention, Named, Observation, resolve
from bneditor.model.network import Network
from bneditor.model.noisy import NoisyMax
from bneditor.model.snapshot import Model
from bneditor.model.table import Array
from bneditor.options import check_seed
from bneditor.progress import Checkpoint, carry_on

MEMORY = 2 * 2**30
SAMPLES = 20_000
_MOST_SAMPLES = 10**9
_CHEAP_MEMORY = 16 * 2**20
_HOPELESS = 200  # times the memory: no search brings such an order within it


class Engine:
    """Posteriors. The plan and messages are kept, so related queries are cheap.

    An engine serves one thread at a time.
    """

    def __init__(
        self,
        model: Model | Network,
        *,
        memory: int = MEMORY,
        effort: float = 1,
        samples: int = SAMPLES,
        seed: int = 0,
    ) -> None:
        """`memory` caps the plan, in bytes; `effort` scales the search for a cheap one.

        If no plan fits, `query` estimates from so many `samples`, or with 0, raises.
        """
        if not isinstance(samples, int | np.integer) or not 0 <= samples <= _MOST_SAMPLES:
            raise ModelError(
                f"The number of samples must be from 0 to {_MOST_SAMPLES:,} and whole, "
                f"not {samples!r}."
            )
        check_seed(seed)
        self._samples, self._seed = samples, seed
        self._weighting: Weighting | None = None
        self._decomposed: tuple[Evidence, Result | None] | None = None
        self._refusal = ""  # why no plan fits
        self._memory = memory
        self._effort = effort
        self._network = Network()
        self._compiled: Compiled | None = None
        self._order: Order | None = None
        self._priors: Mapping[NodeId, Mixture] | None = None
        self.update(model)

    def update(self, model: Model | Network) -> None:
        """Follow an edit. The plan survives unless arrows, nodes or state counts changed."""
        network = model.network if isinstance(model, Model) else model
        if self._compiled and not self._compiled.follow(network):
            self._compiled = None
        if self._refusal and changed_nodes(self._network, network) is None:
            self._refusal = ""
        if network is not self._network:
            self._network, self._priors, self._weighting = network, None, None
            self._decomposed = None

    def prepare(self) -> None:
        """Make the plan now and not in the first query. Raises `TooLargeError` if none fits."""
        self._compile(carry_on)

    @property
    def network(self) -> Network:
        return self._network

    def query(
        self,
        evidence: Named | None = None,
        *,
        do: Named | None = None,
        likelihood: Mapping[str, Sequence[float]] | None = None,
    ) -> Result:
        """Every posterior, given all the observations, interventions and likelihoods by name."""
        return self.estimate(resolve(self._network, evidence, do, likelihood))

    def estimate(
        self, evidence: Evidence, checkpoint: Checkpoint = carry_on, samples: int | None = None
    ) -> Result:
        """`query` by node id and state index. Asking again for more samples adds to the last."""
        try:
            return self.infer(evidence, checkpoint)
        except TooLargeError:
            if not self._refusal or not (samples := self._samples if samples is None else samples):
                raise
        self._weighting = self._weighting or Weighting(self._network, self._seed)
        try:
            result = self._weighting.estimate(evidence, samples, checkpoint)
        except TooLargeError:
            if (exact := self._decompose(evidence, self._weighting.priors, checkpoint)) is None:
                raise
            return exact
        if result.sampled and not result.sampled.reliable and samples >= SAMPLES:
            exact = self._decompose(evidence, result.priors, checkpoint)
            return result if exact is None else exact
        return result

    def _decompose(
        self, evidence: Evidence, priors: Mapping[NodeId, Mixture], checkpoint: Checkpoint
    ) -> Result | None:
        """Try the exact answer that is too slow to try first, but that unlikely evidence needs."""

        def solve(part: Network, findings: Evidence, only_if_cheap: bool) -> Result:
            memory = min(self._memory, _CHEAP_MEMORY) if only_if_cheap else self._memory
            return Engine(part, memory=memory, effort=0).infer(findings, checkpoint)

        if self._decomposed is None or self._decomposed[0] != evidence:
            result = infer_by_decomposition(self._network, evidence, priors, solve)
            self._decomposed = (evidence, result)
        return self._decomposed[1]

    def most_probable(
        self,
        evidence: Named | None = None,
        *,
        do: Named | None = None,
        likelihood: Mapping[str, Sequence[float]] | None = None,
    ) -> Explanation:
        """The most probable explanation. Impossible evidence has none, and raises."""
        return self.explain(resolve(self._network, evidence, do, likelihood))

    def query_map(
        self,
        nodes: str | Iterable[str],
        evidence: Named | None = None,
        *,
        do: Named | None = None,
        likelihood: Mapping[str, Sequence[float]] | None = None,
    ) -> Explanation:
        """Return the likeliest joint state of the discrete `nodes`, with the others summed out.

        Raises `ImpossibleEvidenceError`, or `TooLargeError` if no exact answer fits in memory.
        """
        from bneditor.inference.marginal_map import find_marginal_map  # which builds on Engine

        findings = resolve(self._network, evidence, do, likelihood)
        return find_marginal_map(self, self._network.ids(nodes), findings, memory=self._memory)

    def compute_log_evidence(self, evidence: Evidence, checkpoint: Checkpoint = carry_on) -> float:
        """Return the exact ln P(evidence), without the posteriors."""
        compiled = self._compile(checkpoint)
        _, correction = compiled.condition(evidence, checkpoint)
        return compiled.solve(evidence, bool, checkpoint)[0] - correction

    def infer(self, evidence: Evidence, checkpoint: Checkpoint = carry_on) -> Result:
        """`estimate`, but exact or else refused."""
        compiled = self._compile(checkpoint)
        if self._priors is None and evidence and compiled.groups:
            self.infer({}, checkpoint)  # which sets the priors
        conditioned, correction = compiled.condition(evidence, checkpoint)

        def read(run: Propagation) -> tuple[Array, list[Array]]:
            weights = compiled.weights(run, checkpoint) if conditioned else []
            return compiled.posteriors(run, checkpoint), weights

        def impossible(part: Evidence) -> bool:
            compiled.condition(part, checkpoint)
            return compiled.solve(part, bool, checkpoint)[1] is None

        log_evidence, found = compiled.solve(evidence, read, checkpoint)
        if found is None:
            conflict = minimal_conflict(evidence, impossible)
            return Result(
                self._network,
                -math.inf,
                np.empty(0),
                {},
                {},
                self._priors or {},
                evidence,
                conflict,
            )
        posteriors, weights = found
        densities = mixtures(compiled.groups, conditioned, weights) if conditioned else {}
        self._priors = priors = densities if self._priors is None else self._priors
        return Result(
            self._network,
            log_evidence - correction,
            posteriors,
            compiled.spans,
            densities,
            priors,
            evidence,
            _by_name=compiled.by_name,
        )

    def explain(self, evidence: Evidence, checkpoint: Checkpoint = carry_on) -> Explanation:
        """`most_probable` by node id and state index."""
        network = self._network
        if noisy := [node for node in network if isinstance(node.distribution, NoisyMax)]:
            # Their hidden variables would be maximised too, where they must be summed out.
            tables = network.replacing(replace(node, distribution=node.table()) for node in noisy)
            return Engine(tables, memory=self._memory).explain(evidence, checkpoint)
        compiled = self._compile(checkpoint)
        _, correction = compiled.condition(evidence, checkpoint)
        log_probability, states = compiled.maximise(evidence, checkpoint)
        if log_probability == -math.inf:
            self.infer(evidence, checkpoint).check_possible()
        chosen = {n.id: Observation(states.get(n.id, 0)) for n in network if not n.continuous}
        assignment: dict[str, str | float] = {
            network[node].name: network[node].states[each.state] for node, each in chosen.items()
        }
        if continuous := network.continuous(network.nodes):
            done = {
                n: f for n, f in evidence.items() if n not in chosen or isinstance(f, Intervention)
            }
            result = self.infer({**chosen, **done}, checkpoint)
            assignment |= {network[node].name: result.density(node).mean for node in continuous}
        ordered = {node.name: assignment[node.name] for node in network}
        return Explanation(ordered, log_probability - correction)

    def families(
        self, nodes: Sequence[NodeId], evidence: Evidence, checkpoint: Checkpoint = carry_on
    ) -> dict[NodeId, Array]:
        """For each of these nodes with a table, P(parents, node | evidence) with its axes."""
        compiled = self._compile(checkpoint)
        compiled.condition(evidence, checkpoint)
        tables = [compiled.indexes[node][0] for node in nodes]
        _, joints = compiled.solve(
            evidence, lambda run: run.table_marginals(tables, checkpoint), checkpoint
        )
        if joints is None:
            self.infer(evidence, checkpoint).check_possible()
        assert joints is not None
        # A table whose variables all have one state is in no block.
        return {
            node: joints.get(table, np.ones(1)).reshape(self._network[node].distribution.shape)
            for node, table in zip(nodes, tables, strict=True)
        }

    def _compile(self, checkpoint: Checkpoint) -> Compiled:
        if self._refusal:
            raise TooLargeError(self._refusal)
        if self._compiled is None:
            try:
                factoring = Factoring(self._network, self._memory)
                scopes, sizes = factoring.scopes, factoring.sizes
                hopeless = _HOPELESS * self._memory / 8
                order = find_order(scopes, sizes, checkpoint, self._effort, self._order, hopeless)
                plan = make_plan(scopes, sizes, self._memory, checkpoint, order)
            except TooLargeError as error:
                self._refusal = str(error)
                raise
            self._compiled = Compiled(self._network, factoring, plan, self._memory)
            self._order = order
        return self._compiled
