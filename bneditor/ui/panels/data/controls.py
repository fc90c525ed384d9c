"""The chips that the Data tab's pages are worked with."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from bneditor.ui.kit.picker import Choice
from bneditor.ui.panels.explain.blocks import BlockWriter
from bneditor.ui.panels.sheet.writer import Chip

T = TypeVar("T")
PSEUDOCOUNTS = {
    value: f"{value:g}" if value else "None" for value in (0, 0.01, 0.1, 0.5, 1, 2, 5, 10)
}


class ControlWriter(BlockWriter):
    def note(self, text: str) -> None:
        self.text(text, self.colors.muted, most=12)

    def chip(self, key: object, text: str, run: Callable[[], object], tip: str = "") -> Chip:
        return Chip(key, text, self.colors.control, self.colors.text, run, tip or text)

    def lit_chip(self, chip: Chip, lit: bool = True) -> Chip:
        colors = self.colors
        return chip._replace(fill=colors.observed_bar, ink=colors.on_strong) if lit else chip

    def command(self, name: str, text: str, tip: str = "", primary: bool = False) -> Chip:
        chip = self.chip(text, text, partial(self.session.command_requested.emit, name), tip)
        return (
            chip._replace(fill=self.colors.accent, ink=self.colors.on_strong) if primary else chip
        )

    def offer(self, prompt: str, options: Mapping[T, str], choose: Callable[[T], object]) -> None:
        choices = [Choice(text, partial(choose, value)) for value, text in options.items()]
        self.session.choice_requested.emit(prompt, choices)

    def menu(
        self, key: str, now: T | None, options: Mapping[T, str], choose: Callable[[T], object]
    ) -> Chip:
        text = next((f"{name} ▾" for value, name in options.items() if value == now), "Choose…")
        prompt = f"{key}: type to narrow the list"
        return self.chip(
            f"{key} ▾", text, partial(self.offer, prompt, options, choose), f"Choose: {key}"
        )

    def setting(
        self,
        caption: str,
        now: T | None,
        options: Mapping[T, str],
        choose: Callable[[T], object],
        width: int = 92,
    ) -> None:
        self.chips([self.menu(caption, now, options, choose)], caption, width)


def by_name(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}
