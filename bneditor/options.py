"""Choices that people type, in a file or on the command line: fixed words, and seeds."""

from enum import StrEnum
from numbers import Integral
from typing import Self

from bneditor.errors import ModelError, listing

MOST_SEED = 2**63


class Option(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.matching(value)

    @classmethod
    def matching(cls, value: object) -> Self | None:
        typed = str(value).strip().casefold()
        return next((m for m in cls if typed in (m.casefold(), m.name.casefold())), None)

    @classmethod
    def named(cls, name: str) -> Self:
        if (member := cls.matching(name)) is None:
            raise ModelError(f'There is no {cls.__name__.lower()} "{name}". {cls.offer()}')
        return member

    @classmethod
    def offer(cls) -> str:
        return f"There are {listing([f'“{member}”' for member in cls], 99)}."


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or not 0 <= seed < MOST_SEED:
        raise ModelError(f"A seed must be a whole number from 0 to 2⁶³, not {seed!r}.")
