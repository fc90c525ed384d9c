"""Probabilities as people type and read them."""

import functools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from bneditor.errors import ModelError
from bneditor.options import Option


class Notation(Option):
    PERCENT = "percent"
    DECIMAL = "decimal"
    FRACTION = "fraction"


_NUMBER = r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)"
_TYPED = re.compile(rf"{_NUMBER}\s*(?:(%)|/\s*{_NUMBER})?")
_LONGEST_TYPED = 200
_SMALLEST_SHOWN = 1e-5
_BELOW_ONE = math.nextafter(1.0, 0.0)
_MAX_DIGITS = 15
_ROUNDING_ERROR = 1e-13  # relative


def _match_typed(text: str) -> re.Match[str] | None:
    """Its groups are the number, a percent sign and a denominator."""
    if len(text) > _LONGEST_TYPED:
        return None
    return _TYPED.fullmatch(text.lower().replace(",", ".").replace("−", "-"))


def parse_probability(text: str) -> float:
    """Read 0.25, .25, 0,25, 25% or 1/4."""
    text = text.strip()
    if (match := _match_typed(text)) is None:
        raise ModelError(f'"{text[:40]}" is not a probability. Try 0.25, 25% or 1/4.')
    number, percent, denominator = match.groups()
    divisor = Decimal(100 if percent else denominator or 1)
    if divisor == 0:
        raise ModelError(f'"{text}" divides by zero.')
    value = Decimal(number) / divisor
    if not 0 <= value <= 1:
        hint = f" For a percentage, type {text}%." if 1 < value <= 100 and divisor == 1 else ""
        raise ModelError(f"{text} is not between 0 and 1.{hint}")
    return abs(float(value))


def parse_number(text: str) -> float:
    """Read -1.5, -1,5, 2e3 or 1/4."""
    text = text.strip()
    if re.fullmatch(r"[+−-]?[1-9]\d{0,2},\d{3}", text):
        plain = text.replace(",", "")
        raise ModelError(
            f'"{text}" could be {plain} or {text.replace(",", ".")}. Type one of those.'
        )
    if (match := _match_typed(text)) is None or match[2]:
        raise ModelError(f'"{text[:40]}" is not a number. Try 1.5, -2e3 or 1/4.')
    if Decimal(match[3] or 1) == 0:
        raise ModelError(f'"{text}" divides by zero.')
    return float(Decimal(match[1]) / Decimal(match[3] or 1)) + 0.0


def format_value(value: float, scale: float = 0, digits: int = 3) -> str:
    """To the place at which `scale`, such as a deviation, has this many digits; else to nine."""
    if scale > 0:
        value = round(value, digits - 1 - math.floor(math.log10(scale))) + 0.0
    shown = 15 if scale > 0 or abs(value) >= 1e9 else 9
    return f"{value:.{shown if abs(value) < 1e15 else 9}g}"


def tidy_value(value: float) -> float:
    """Without the last digits, which are only rounding, but near enough to match an exact value."""
    return float(f"{value:.12g}")


def format_moments(mean: float, sd: float, digits: int = 3) -> tuple[str, str]:
    return format_value(mean, sd, digits), format_value(sd, sd, digits)


def parse_weights(text: str) -> list[float]:
    """Read "0.8,0.2", "4 : 1" or "0,8 0,2": commas separate only where nothing else does."""
    words = re.split(r"[\s:;]+", text.strip())
    decimal_commas = len(words) > 1 and "." not in text and not any(w.endswith(",") for w in words)
    words = (
        [w.replace(",", ".") for w in words]
        if decimal_commas
        else re.split(r"[\s:;,]+", text.strip())
    )
    try:
        return [float(word) for word in words]
    except ValueError:
        raise ModelError(f'"{text[:40]}" is not a list of weights, such as 0.8, 0.2.') from None


def remainder(values: Iterable[float]) -> float:
    """One minus the sum, worked in decimal so that 0.95 leaves 0.05 and not 0.05000000000000004."""
    rest = float(1 - sum(Decimal(repr(float(value))) for value in values))
    return 0.0 if abs(rest) < 1e-15 else rest


def format_probability(value: float, notation: Notation = Notation.PERCENT) -> str:
    """A short form that reads as 0 or 1 only when the value is exactly that."""
    if notation is Notation.FRACTION:
        return _fraction(value)
    scale, unit, places = (100, "%", 1) if notation is Notation.PERCENT else (1, "", 3)
    if value in (0, 1):
        return f"{value * scale:.0f}{unit}"
    gap = min(value, 1 - value)
    if gap < _SMALLEST_SHOWN * 0.999:
        sign, bound = ("<", _SMALLEST_SHOWN) if value < 0.5 else (">", 1 - _SMALLEST_SHOWN)
        return f"{sign}{bound * scale:.{places + 2}f}{unit}"
    extra = 2 if gap < 0.000995 else 1 if gap < 0.00995 else 0
    whole, decimals = f"{value * scale:.{places + extra}f}".split(".")
    return f"{whole}.{decimals.rstrip('0').ljust(places, '0')}{unit}"


@functools.lru_cache(maxsize=4096)
def format_distribution(
    values: tuple[float, ...], notation: Notation, estimated: bool = False
) -> Sequence[str]:
    texts = [format_probability(value, notation) for value in unrounded(values)]
    return [f"≈{text}" if text[0].isdigit() else text for text in texts] if estimated else texts


def unrounded(values: Sequence[float]) -> list[float]:
    """A value that has rounded to 1 is put back below it, if another state is possible."""
    certain = values.count(0) == len(values) - 1
    return [value if certain else min(value, _BELOW_ONE) for value in values]


def format_precise(value: float, notation: Notation = Notation.DECIMAL, digits: int = 6) -> str:
    """Significant digits, and more where those would round up to 1."""
    if notation is Notation.FRACTION and (exact := _exact_fraction(value)) is not None:
        return str(exact)
    if 0 < value < 1e-300:  # the engine holds a possible state here, whatever its true chance
        return "<1e-300"
    if 0 < 1 - value < 1e-14:
        return format_probability(value, notation)
    scale, unit = (100, "%") if notation is Notation.PERCENT else (1, "")
    text = f"{value * scale:.{15 if 0 < 1 - value < 10.0**-digits else digits}g}"
    return (f"{Decimal(text):f}" if value >= 1e-6 else text) + unit


def find_distinguishing_digits[T](
    first: T, second: T, format_number: Callable[[T, int], object], min_digits: int = 3
) -> int:
    """Return the lowest precision at which `first` and `second` are formatted differently.

    `format_number` takes a value and a digit count. The result is at least `min_digits`, and is
    `min_digits` if no precision distinguishes the values.
    """
    for digits in range(min_digits, _MAX_DIGITS + 1):
        if format_number(first, digits) != format_number(second, digits):
            return digits
    return min_digits


def format_pair(first: float, second: float, notation: Notation) -> tuple[str, str]:
    """Format two probabilities so that the texts compare as the values do.

    Returns the short forms if they show which value is larger, and otherwise the fewest digits
    that do. Values that differ only by floating-point error get the same text.
    """
    texts = format_probability(first, notation), format_probability(second, notation)
    if math.isclose(first, second, rel_tol=_ROUNDING_ERROR) and max(first, second) < 1:
        return texts[0], texts[0]
    first_shown, second_shown = (parse_probability(text.lstrip("≈<>")) for text in texts)
    if first == second or (first_shown - second_shown) * math.copysign(1, first - second) > 0:
        return texts
    # An exact 1/3 beside a rounded 0.333 would hide the difference, so both become decimals.
    unit = Notation.PERCENT if notation is Notation.PERCENT else Notation.DECIMAL
    return format_precise_pair(first, second, unit, 3)


def format_precise_pair(
    first: float, second: float, notation: Notation = Notation.DECIMAL, min_digits: int = 6
) -> tuple[str, str]:
    """Format two probabilities as `format_precise` does, with the digits that they differ in."""
    nines = [math.ceil(-math.log10(1 - value)) for value in (first, second) if value < 1]
    digits = find_distinguishing_digits(
        first,
        second,
        lambda value, count: format_precise(value, notation, count),
        max([min_digits, *nines]),
    )
    return format_precise(first, notation, digits), format_precise(second, notation, digits)


def format_value_pair(first: float, second: float, scale: float) -> tuple[str, str]:
    """Format two values as `format_value` does at `scale`, with the digits that they differ in."""
    if math.isclose(first, second, rel_tol=_ROUNDING_ERROR, abs_tol=_ROUNDING_ERROR * scale):
        return format_value(first, scale), format_value(first, scale)
    if not scale and format_value(first) == format_value(second):
        scale = abs(first - second)
    digits = find_distinguishing_digits(
        first, second, lambda value, count: format_value(value, scale, count)
    )
    return format_value(first, scale, digits), format_value(second, scale, digits)


def format_count(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"about {Decimal(number):.1e}"


def format_share(part: float, whole: float) -> str:
    """A count out of a count, as in "31/50 = 0.62". Expected counts keep one decimal."""
    value = format_probability(part / whole, Notation.DECIMAL)
    exact = value[0].isdigit() and math.isclose(float(value), part / whole)
    value = value[:4] if exact and len(value) == 5 and value.endswith("0") else value
    sign = "= " if exact else "≈ " if value[0].isdigit() else ""
    return f"{format_cases(part)}/{format_cases(whole)} {sign}{value}"


def format_margin(margin: float, notation: Notation = Notation.DECIMAL) -> str:
    """Nothing, for an exact value."""
    scale, unit = (100, "%") if notation is Notation.PERCENT else (1, "")
    return f"± {Decimal(f'{margin * scale:.2g}'):f}{unit}" if margin else ""


def format_cases(count: float) -> str:
    return f"{count:,.0f}" if count == round(count) else f"{count:,.1f}"


def format_p_value(value: float) -> str:
    if value < 1e-300:
        return "p < 1e-300"
    # More digits where two would hide on which side of 0.05 it lies.
    return f"p = {value:.{4 if abs(value - 0.05) < 0.0005 else 2}g}"


def format_bits(bits: float) -> str:
    if bits == math.inf:
        return "infinite"
    text = f"{bits:.3g}"
    return "1 bit" if text == "1" else f"{f'{Decimal(text):f}' if bits >= 1e-6 else text} bits"


def format_log_probability(log_value: float) -> str:
    """Three significant digits of a probability that may be too small for a float."""
    if log_value == -math.inf:
        return "0"
    if abs(log_value) < 1e-12:
        return "1"
    if math.log(0.99) < log_value < 0:
        return format_probability(math.exp(log_value), Notation.DECIMAL)
    if math.log(1e-4) < log_value < math.log(1e3):  # likelihood weights can take it past 1
        return f"{math.exp(log_value):.3g}"
    return f"{Decimal(log_value).exp():.2e}"


def _exact_fraction(value: float) -> Fraction | None:
    near = Fraction(value).limit_denominator(10_000)
    close = math.isclose(near, value, rel_tol=1e-12) and (near != 1 or value == 1)
    return near if close else None


def _fraction(value: float) -> str:
    if (exact := _exact_fraction(value)) is not None:
        return str(exact)
    if value < 1e-4:
        return "<1/10000"
    if value > 0.999:
        return ">999/1000"
    if value < 0.01:
        return f"≈1/{round(1 / value)}"
    return f"≈{Fraction(value).limit_denominator(100 if value < 0.99 else 1000)}"
