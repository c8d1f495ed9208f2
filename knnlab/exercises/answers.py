"""Comparing and showing answers, whichever container they come in."""

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

MOST_DECIMALS = 8
LONGEST_SHOWN = 700


def same(answer: Any, expected: Any, decimals: int | None = None) -> bool:
    """Whether `answer` holds the values of `expected`, or those values rounded to `decimals`.

    An expected dict is matched by key and an expected set in any order. The rest go by position.

    >>> same(np.array([1.0, 2.0]), (1, 2)), same(1.41, 2**0.5), same(1.41, 2**0.5, decimals=2)
    (True, False, True)
    """
    if isinstance(expected, pd.Series) and isinstance(answer, Mapping):
        expected = expected.to_dict()
    if isinstance(expected, Mapping):
        return (
            isinstance(answer, Mapping | pd.Series)
            and len(answer) == len(expected)
            and all(
                key in answer and same(answer[key], expected[key], decimals) for key in expected
            )
        )
    if isinstance(answer, pd.DataFrame) and isinstance(expected, pd.DataFrame):
        answer = answer[expected.columns] if set(answer) == set(expected) else answer
    given, wanted = _items(answer), _items(expected)
    if wanted is None and given is None:
        return _same_cell(answer, expected, decimals)
    given = [answer] if given is None else given  # predict gives ["fruit"] for "fruit"
    wanted = [expected] if wanted is None else wanted
    if isinstance(expected, Set) or isinstance(answer, Set):
        if not isinstance(expected, Set) and len(wanted) > 1:
            return False
        given, wanted = (sorted(items, key=_sort_key) for items in (given, wanted))
    return len(given) == len(wanted) and all(
        same(a, b, decimals) for a, b in zip(given, wanted, strict=True)
    )


def same_when_rounded(answer: Any, expected: Any) -> bool:
    """Whether `answer` is `expected`, rounded in a way that keeps its meaning.

    >>> [same_when_rounded(answer, 18**0.5) for answer in (4.243, 4.24, 4.2, 4, 4.25)]
    [True, True, True, False, False]
    """
    sizes = [abs(cell) for cell in cells(expected) if isinstance(cell, Real)]
    largest = max((float(size) for size in sizes if 0 < float(size) < math.inf), default=1.0)
    if largest >= 1:
        fewest = 0 if largest >= 100 else 1
    else:
        fewest = 2 if largest >= 0.01 else 1 - math.floor(math.log10(largest))
    if fewest and not any(isinstance(cell, float | np.floating) for cell in cells(answer)):
        return same(answer, expected)  # 6 is a whole number, not 6.04 to one decimal
    return any(same(answer, expected, decimals) for decimals in range(fewest, MOST_DECIMALS + 1))


def cells(value: Any) -> list[Any]:
    """Every single value inside `value`."""
    items = list(value.values()) if isinstance(value, Mapping) else _items(value)
    return [value] if items is None else [cell for item in items for cell in cells(item)]


def show(value: Any) -> str:
    """A short text form that is the same under every version of numpy."""
    if isinstance(value, pd.DataFrame | pd.Series):
        text = value.to_string(max_rows=12)
    elif isinstance(value, np.ndarray):
        text = f"np.array({show(value.tolist())})"
    elif isinstance(value, np.generic):
        text = show(value.tolist())
    elif isinstance(value, list | tuple):
        inside = ", ".join(show(item) for item in value[:LONGEST_SHOWN])
        text = f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(value) == 1)})"
    elif isinstance(value, float):
        text = repr(float(f"{value:.6g}"))
    else:
        text = f"the function {value.__name__}" if hasattr(value, "__code__") else repr(value)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]} (and more)"


def _items(value: Any) -> list[Any] | None:
    """The rows or elements of a container, or None for a single value."""
    if isinstance(value, pd.DataFrame):
        return value.to_numpy().tolist()
    if isinstance(value, np.ndarray):
        return np.atleast_1d(value).tolist()
    if isinstance(value, str | bytes | Mapping | type) or not isinstance(value, Iterable):
        return None
    return list(value)


def _sort_key(value: Any) -> str:
    return show(value.strip().casefold() if isinstance(value, str) else value)


def _same_cell(answer: Any, expected: Any, decimals: int | None) -> bool:
    if isinstance(answer, str) and isinstance(expected, str):
        return answer.strip().casefold() == expected.strip().casefold()
    if pd.isna(answer) is True or pd.isna(expected) is True:
        return pd.isna(answer) is pd.isna(expected)
    if not (isinstance(answer, Real) and isinstance(expected, Real)):
        return bool(answer == expected)
    given, wanted = float(answer), float(expected)
    if _close(given, wanted):
        return True
    if decimals is None or not _close(given, round(given, decimals)):
        return False
    return abs(given - wanted) <= 0.5 * 10.0**-decimals + 1e-12  # a half may go up or down


def _close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=2e-7, abs_tol=1e-9)  # wide enough for float32
