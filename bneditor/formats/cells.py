"""Blocks of numbers as spreadsheets put them on the clipboard."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from bneditor.errors import ModelError
from bneditor.model.table import get_sum_tolerance
from bneditor.notation import parse_probability


def write(block: Iterable[Iterable[float]], decimal_point: str = ".") -> str:
    lines = ("\t".join(repr(value).removesuffix(".0") for value in line) for line in block)
    return "".join(f"{line}\n" for line in lines).replace(".", decimal_point)


def read_probabilities(text: str, transposed: bool = False) -> list[list[float]]:
    """Like `read`, but distributions that all sum to 100 are percentages.

    They are the lines, or with `transposed` the columns.
    """
    try:
        return read(text)
    except ModelError as error:
        with suppress(ModelError):
            block = read(text, lambda cell: parse_probability(f"{cell}%"))
            rows = np.transpose(block) if transposed else np.array(block)
            if (abs(rows.sum(axis=1) - 1) <= get_sum_tolerance(rows.shape[1])).all():
                return block
        raise error from None


def read(text: str, parse: Callable[[str], float] = parse_probability) -> list[list[float]]:
    """Lines of numbers. A heading is refused, since the rows below it may be in any order."""
    # A comma separates cells only where points show that it is not the decimal mark.
    commas = "," if "." in text and "," in text else None
    separator = "\t" if "\t" in text else ";" if ";" in text else commas
    lines = dict(enumerate(text.lstrip("\ufeff").splitlines(), 1))
    filled = [n for n, line in lines.items() if line.replace(separator or " ", "").strip()]
    if not filled:
        raise ModelError("The clipboard holds no numbers.")
    if "1,0" in text and all(re.fullmatch("[01],[01]", lines[n].strip()) for n in filled):
        raise ModelError(
            'Nothing was pasted: "1,0" could be one number or two. Use tabs or points.'
        )
    block: list[list[float]] = []
    for expected, number in enumerate(filled, filled[0]):
        if number != expected:
            # Skipping it would move the numbers below into other rows.
            raise ModelError(f"Nothing was pasted. Line {expected} is empty.")
        line = lines[number]
        if separator is None:
            line = line.replace(" %", "%").replace("\xa0%", "%").replace(", ", " ")
        cells = line.rstrip(f" {separator or ''}").split(separator)
        try:
            block.append([parse(cell.strip().strip('"')) for cell in cells])
        except ModelError as error:
            raise ModelError(f"Nothing was pasted. Line {number}: {error}") from None
        if len(block[-1]) != len(block[0]):
            raise ModelError(f"Nothing was pasted. Line {number} is not as long as the first.")
    return block
