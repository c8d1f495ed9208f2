"""From the columns of a table to positions on a plot."""

from typing import Any

import matplotlib.dates as mdates
import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils.validation import check_is_fitted


def as_table(X: Any) -> pd.DataFrame:
    """X as a DataFrame. The columns of an array or a list of rows are numbered."""
    table = pd.DataFrame(X).infer_objects()
    if table.empty:
        raise ValueError("X is empty, so there is nothing to draw.")
    return table


def one_per_row(values: Any, rows: int, name: str) -> pd.Series:
    """Values as a Series, checked to be as long as the table."""
    if np.ndim(values) != 1 or len(values) != rows:
        raise ValueError(
            f"{name} must hold one value for each of the {rows} rows, "
            f"but has shape {np.shape(values)}."
        )
    return pd.Series(values).reset_index(drop=True).infer_objects()


def column_or_values(given: Any, table: pd.DataFrame, name: str) -> pd.Series:
    """One value for each row, given as a list or as the name of a column."""
    if isinstance(given, str) and given not in table:
        raise ValueError(f"X has no column called {given!r}.")
    return one_per_row(table[given] if isinstance(given, str) else given, len(table), name)


def is_date(column: pd.Series) -> bool:
    """Whether a column holds dates or times."""
    return types.infer_dtype(column) in ("datetime64", "datetime", "date")


def require_axes(table: pd.DataFrame, wanted: int) -> pd.DataFrame:
    """The table, checked to have one column of numbers or dates for each axis."""
    if table.shape[1] != wanted:
        names = ", ".join(map(str, table.columns[:6])) + (", ..." if table.shape[1] > 6 else "")
        raise ValueError(
            f"This plot needs exactly {wanted} column{'s' * (wanted > 1)}, but got "
            f"{table.shape[1]} ({names}). Select {wanted}, and fit any model on just that."
        )
    for name, column in table.items():
        if column.isna().all():
            raise ValueError(f"Column {name!r} has no values to draw.")
        if not (is_date(column) or types.is_any_real_numeric_dtype(column)):
            raise ValueError(f"Column {name!r} holds neither numbers nor dates, as an axis must.")
    return table


def model_table(model: Any, wanted: int) -> pd.DataFrame:
    """The training columns that a knnlab model measures with, one for each axis."""
    check_is_fitted(model)
    table = require_axes(model.X_[model.spreads_.index].infer_objects(), wanted)
    for name in table:
        if model.columns_[name] == "category":
            raise ValueError(f"The model takes {name!r} as a category. An axis needs numbers.")
    return table


def to_points(table: pd.DataFrame) -> np.ndarray:
    """Rows as coordinates. Dates count in days, as in matplotlib, and a missing cell is NaN."""
    points = np.empty(table.shape)
    for axis, (name, column) in enumerate(table.items()):
        if is_date(column):
            points[:, axis] = mdates.date2num(pd.to_datetime(column, utc=True).dt.tz_localize(None))
        else:
            points[:, axis] = column.to_numpy(dtype=float, na_value=np.nan)
        if np.isinf(points[:, axis]).any():
            row = table.index[np.isinf(points[:, axis])][0]
            raise ValueError(f"Column {name!r} is infinite in row {row}, which cannot be drawn.")
    return points


def to_table(points: np.ndarray, like: pd.DataFrame) -> pd.DataFrame:
    """The reverse of `to_points`: coordinates as rows with the columns of `like`."""
    table = pd.DataFrame(points, columns=like.columns)
    for name, column in like.items():
        if is_date(column):
            dates = pd.to_datetime(mdates.num2date(table[name].to_numpy()))
            table[name] = dates.tz_convert(getattr(column.dtype, "tz", None))
    return table


def query_point(query: Any, like: pd.DataFrame) -> np.ndarray:
    """One row as coordinates: a dict, a Series, a one-row table, or values in column order."""
    if isinstance(query, pd.DataFrame) and len(query) == 1:
        query = query.iloc[0]
    if isinstance(query, dict | pd.Series):
        if absent := [name for name in like if name not in query]:
            raise ValueError(f"The query has no value for {absent[0]!r}.")
        query = [query[name] for name in like]
    values = np.asarray(query, dtype=object).ravel()
    if len(values) != like.shape[1]:
        raise ValueError(f"The query must be one row of {like.shape[1]} values, not {len(values)}.")
    row = pd.DataFrame([values], columns=like.columns)
    for name, column in like.items():
        row[name] = pd.to_datetime(row[name]) if is_date(column) else pd.to_numeric(row[name])
    return to_points(row)[0]


def as_measured(points: np.ndarray, model: Any) -> np.ndarray:
    """Points where the model has them: a missing number is the median, except under Gower."""
    if model.metric == "gower":
        return points
    medians = np.nanmedian(to_points(model_table(model, 2)), axis=0)
    return np.where(np.isnan(points), medians, points)
