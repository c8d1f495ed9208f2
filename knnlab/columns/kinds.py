"""What each column is: a number, a date, a rank, a category, or something to leave out."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype

from knnlab.columns.inputs import is_blank, listed, plain

USED = ("number", "date", "ordered", "category")
LEFT_OUT = ("identifier", "empty", "ignore")

# Text with at least this many filled cells, and this share of them distinct, identifies rows.
IDENTIFIER_ROWS = 20
IDENTIFIER_DISTINCT = 0.95

_THINGS = (
    "account|case|client|customer|employee|invoice|item|member|order|participant|passenger|patient"
    "|person|product|record|respondent|row|sample|serial|student|subject|ticket|transaction|user"
)
_ID_NAME = re.compile(
    rf"""(.*\ )?(id|uuid|guid|identifier)(\ (no|nr|num|number|code|\d+))? | (id|uuid|guid)\ .*
    | ({_THINGS})\ ?(id|no|nr|num|number|key|index|\#)
    | row | rownames | index | idx | nr | \# | s[lr]?\ no | unnamed\ 0(\ \d+)? | level\ 0""",
    re.VERBOSE,
)


class CellError(ValueError, TypeError):
    """A cell holds a list, a dict or the like. scikit-learn expects a TypeError for that."""


def decide_kinds(table: pd.DataFrame, overrides: Mapping | None) -> dict[Hashable, str]:
    """The kind of each column, in the table's order."""
    overrides = {} if overrides is None else overrides
    if not isinstance(overrides, Mapping):
        raise ValueError(f"columns={overrides!r} must be a dict, such as {{'zip': 'category'}}.")
    for name, kind in overrides.items():
        if name not in table.columns:
            raise ValueError(
                f"columns= names {name!r}, but the table's columns are {listed(table.columns)}."
            )
        if kind not in USED + LEFT_OUT:
            raise ValueError(f"{kind!r} is not a kind of column. Use {listed((*USED, 'ignore'))}.")

    kinds, starts_empty = {}, pd.isna(table.iloc[0].to_numpy())
    for name, dtype, suspect in zip(table.columns, table.dtypes, starts_empty, strict=True):
        if name in overrides:
            kinds[name] = overrides[name]
        elif suspect and table[name].isna().all():
            kinds[name] = "empty"
        elif named_like_id(name) and not _has_fractions(table[name]):
            kinds[name] = "identifier"
        else:
            kinds[name] = "number" if dtype.kind in "iuf" else _kind_of(table[name])
    return kinds


def named_like_id(name: Hashable) -> bool:
    """Whether a column's name says that it identifies or numbers the rows.

    >>> [named_like_id(name) for name in ("customerID", "Unnamed: 0", "paid", "body_mass_index")]
    [True, True, False, False]
    """
    if not isinstance(name, str):
        return False
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    words = " ".join(re.findall(r"[^\W_]+|#", spaced))
    return name.strip().lower() == "no." or _ID_NAME.fullmatch(words) is not None


def _has_fractions(column: pd.Series) -> bool:
    """An "index" of 0.73 is a measurement, whatever its name."""
    return column.dtype.kind == "f" and bool((column.dropna().round() != column.dropna()).any())


def _kind_of(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "ordered" if column.dtype.ordered else "category"
    values = distinct_values(column)
    content = infer_dtype(values) if values else "empty"
    if content == "complex":
        raise ValueError(f"Complex data not supported: see column {column.name!r}.")
    if content in ("datetime", "datetime64", "date", "timedelta", "timedelta64", "period"):
        return "date"
    if content == "empty":
        return "empty"
    if content == "boolean":
        return "category"
    remedy = f"or pass columns={{{column.name!r}: 'category'}}"
    if holds_numbers(column, values, remedy):
        return "number"
    if len(values) >= IDENTIFIER_ROWS * IDENTIFIER_DISTINCT:
        filled = column.isin(values).sum()
        if filled >= IDENTIFIER_ROWS and len(values) >= IDENTIFIER_DISTINCT * filled:
            return "identifier"
    return "category"


def distinct_values(column: pd.Series) -> list[Any]:
    """The different values in a column, without missing or blank ones."""
    try:
        values = column.unique()
    except TypeError:
        row, cell = next(item for item in column.items() if not isinstance(item[1], Hashable))
        raise CellError(
            f"Column {column.name!r} holds a {type(cell).__name__} in row {plain(row)!r}. Each "
            "cell of the X argument must be a string, a date or a number."
        ) from None
    return [value for value in values[~pd.isna(values)].tolist() if not is_blank(value)]


def holds_numbers(column: pd.Series, values: list[Any], remedy: str) -> bool:
    """Whether a text column is really numbers. Numbers with a few stray cells are an error."""
    cells = pd.Series(values, dtype=object)
    is_number = pd.to_numeric(cells, errors="coerce").notna()
    if not is_number.any():
        return False
    if any(isinstance(cell, str) and re.fullmatch(r"\s*0\d+\s*", cell) for cell in values):
        return False  # codes, such as "007"
    if is_number.all():
        return True
    strays = column[column.isin(cells[~is_number])]
    if len(strays) >= column.isin(cells[is_number]).sum():
        return False
    raise ValueError(
        f"Column {column.name!r} holds numbers, but row {plain(strays.index[0])!r} has "
        f"{strays.iloc[0]!r} (cells that are not numbers: {len(strays):,}). "
        f"Correct or empty those cells, {remedy}."
    )
