"""How far long work has got. Whoever listens may abandon it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type Listener = Callable[[float], object]
# Called between steps; it abandons the work by raising, and leaves its engine usable.
type Checkpoint = Callable[[], None]
_LISTENER: ContextVar[Listener | None] = ContextVar("listener", default=None)
_CHECKPOINT: ContextVar[Checkpoint | None] = ContextVar("checkpoint", default=None)


def advance(share: float) -> None:
    check_cancelled()
    if listener := _LISTENER.get():
        listener(share)


def check_cancelled() -> None:
    """Call the checkpoint of the enclosing `cancellable` block, if there is one."""
    if checkpoint := _CHECKPOINT.get():
        checkpoint()


@contextmanager
def cancellable(checkpoint: Checkpoint) -> Iterator[None]:
    """Within the block, `advance` and `check_cancelled` call `checkpoint`, which may raise."""
    with _CHECKPOINT.set(checkpoint):
        yield


@contextmanager
def portion(start: float, end: float) -> Iterator[None]:
    """The work within reports its own progress, which is this part of the whole."""
    outer = _LISTENER.get()
    token = _LISTENER.set(outer and (lambda share: outer(start + (end - start) * share)))
    try:
        advance(0)
        yield
    finally:
        _LISTENER.reset(token)


@contextmanager
def reporting(listener: Listener | None) -> Iterator[None]:
    """Without a listener, the work goes on reporting to whoever listens already."""
    furthest = 0.0

    def onward(share: float) -> None:
        nonlocal furthest
        furthest = max(furthest, share)
        if listener:
            listener(furthest)

    token = _LISTENER.set(onward if listener else _LISTENER.get())
    try:
        yield
    finally:
        _LISTENER.reset(token)


def carry_on() -> None:
    """The checkpoint of work that nobody cancels."""
