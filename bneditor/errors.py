"""Every expected failure. Messages are written for the user and name the place and the cause."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches


class Error(Exception):
    """Base of every expected failure."""

    def __reduce__(self) -> tuple[object, ...]:
        # The default calls the constructor with the message, which subclasses do not take.
        return type(self).__new__, (type(self),), {**vars(self), "args": self.args}


class ModelError(Error):
    """A network, an edit or a question breaks a rule of the model."""


class UnknownNameError(ModelError, KeyError):
    """No node or state has this name."""

    __str__ = Exception.__str__  # KeyError would quote the whole message


class CycleError(ModelError):
    """The arrows would form a cycle. `cycle` names its nodes, the first again at the end."""

    def __init__(self, cycle: Sequence[str]) -> None:
        self.cycle = tuple(cycle)
        shown = cycle if len(cycle) <= 14 else [*cycle[:7], "…", *cycle[-6:]]
        super().__init__(f"A network cannot hold the cycle {' → '.join(shown)}.")


class ContinuousParentError(ModelError):
    """A discrete node cannot depend on a continuous one."""

    def __init__(self, parent: str, child: str, would_be: bool = False) -> None:
        super().__init__(
            f'"{parent}" cannot be continuous while its child "{child}" is discrete.'
            if would_be
            else f'"{parent}" is continuous, so it cannot be a parent of the discrete node '
            f'"{child}". Discretise it first.'
        )


class InexactEditError(ModelError):
    """An edit's exact result cannot be represented, or does not fit in memory.

    `cause` has the figures, and `remedy` a way forward. `forced_effect` says what forcing the
    edit does, and is empty if it cannot be forced.
    """

    def __init__(self, cause: str, remedy: str, forced_effect: str = "") -> None:
        self.cause, self.remedy, self.forced_effect = cause, remedy, forced_effect
        forcing = f" With force=True, the edit {forced_effect}." if forced_effect else ""
        super().__init__(f"{cause} {remedy}{forcing}")


class FileError(Error):
    """A file cannot be read or written."""


class ConversionWarning(UserWarning):
    """Says what was changed or left out in reading or writing another program's format."""


class TooLargeError(Error):
    """The input is past a stated limit."""


class ImpossibleEvidenceError(Error):
    """A posterior was asked for, but these findings cannot all hold."""

    def __init__(self, findings: Sequence[str]) -> None:
        verdict = "has probability 0" if len(findings) == 1 else "cannot hold together"
        super().__init__(f"The evidence is impossible: {listing(findings)} {verdict}.")


def listing(names: Sequence[str], most: int = 12, word: str = "and") -> str:
    """Join names as a sentence would: "A, B and C"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def closest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold()[:100], folded, 1, likeness)
    return folded[close[0]] if close else None


def suggestion(name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence offering the nearest known name, or nothing if none is near."""
    close = closest(name, known, likeness)
    return "" if close is None else f' Did you mean "{close}"?'


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the place before the message of any expected failure, which keeps its kind."""
    try:
        yield
    except Error as error:
        error.args = (f"{place}: {error}",)
        raise
