"""Finding the findings to blame for impossible evidence."""

from bisect import bisect_left
from collections.abc import Callable

from bneditor.model.evidence import Evidence, interventions, without


def minimal_conflict(evidence: Evidence, impossible: Callable[[Evidence], bool]) -> Evidence:
    """An impossible subset that stops being so without any one of its findings.

    The shortest impossible prefix must end in a culprit, so each is found by bisection.
    """
    # An intervention changes the model, and may make other findings possible as well as
    # impossible. So all stay in force during the search, and those not needed go afterwards.
    done = interventions(evidence)
    suspects = list(without(evidence, done).items())
    culprits: Evidence = done

    def with_prefix(length: int) -> bool:
        return impossible({**culprits, **dict(suspects[:length])})

    while length := bisect_left(range(len(suspects)), True, key=with_prefix):
        culprits = {**dict(suspects[length - 1 : length]), **culprits}
        del suspects[length - 1 :]
    if done:
        while spare := [node for node in culprits if impossible(without(culprits, [node]))]:
            culprits = without(culprits, spare[:1])
    return {node: finding for node, finding in evidence.items() if node in culprits}
