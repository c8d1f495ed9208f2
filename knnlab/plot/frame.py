"""What surrounds the data: limits, axis labels, title, notes and legend.

All text is drawn as typed, so that "$5 to $10" is not taken for a formula.
"""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.dates as mdates
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from knnlab.plot.coordinates import is_date
from knnlab.plot.description import series_name
from knnlab.plot.figure import DescribedFigure, subplots
from knnlab.plot.style import GRAY


def axes_or_new(ax: Axes | None, figsize: tuple[float, float] | None = None) -> Axes:
    """The caller's axes, or those of a new figure."""
    return subplots(figsize=figsize)[1] if ax is None else ax


def column_name(name: Any) -> str:
    """A column's name on a plot. The columns of an array have only numbers."""
    return f"column {name}" if isinstance(name, int | np.integer) else str(name)


def name_axes(ax: Axes, table: pd.DataFrame) -> None:
    """Label the axes with the table's columns, and show dates as dates."""
    for axis, (name, column) in zip((ax.xaxis, ax.yaxis), table.items(), strict=False):
        axis.set_label_text(column_name(name), parse_math=False)
        if is_date(column):
            locator = mdates.AutoDateLocator(minticks=3, maxticks=7)
            axis.set_major_locator(locator)
            axis.set_major_formatter(mdates.ConciseDateFormatter(locator))


def frame_points(ax: Axes, points: np.ndarray, spreads: np.ndarray | None = None) -> bool:
    """Fit the view to the points. Returns whether both axes have the same scale.

    They do unless the data would become a thin strip, as age against salary would. The axes of
    a scaled model then follow its `spreads`, so that what looks near is near.
    """
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    spans = np.where(high > low, high - low, (high - low).max() or 1)
    scaled = spreads is not None and np.isfinite(spreads).all() and spreads[0] != spreads[1]
    same_scale = spans.max() <= (2.5 if scaled else 5) * spans.min()
    units = np.ones(2) if same_scale else spreads if scaled else None
    if units is not None:
        sides = spans / units
        spans = np.maximum(sides, sides[::-1] * [0.9, 0.6]) * units
        ax.set_aspect(units[0] / units[1])
    middle, half = (low + high) / 2, 0.59 * spans
    ax.set_xlim(middle[0] - half[0], middle[0] + half[0])
    ax.set_ylim(middle[1] - half[1], middle[1] + half[1])
    return bool(same_scale)


def finish(ax: Axes, title: str, notes: Sequence[str] = (), keys: Sequence[Any] = ()) -> Axes:
    """Add the title, notes under the plot, and a legend of the named series and of `keys`."""
    room = ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi  # inches
    ax.set_title(_wrap(title, room * 11.5), fontsize=11.5, parse_math=False)
    if notes:
        ax.annotate(
            _wrap(" ".join(notes), room * 14),
            (0.5, 0),
            xycoords=ax.xaxis.label,
            xytext=(0, -5),
            textcoords="offset points",
            ha="center",
            va="top",
            fontsize=8.5,
            color=GRAY,
            parse_math=False,
        )
    _legend(ax, keys)
    return ax


def _wrap(text: str, width: float) -> str:
    return "\n".join(textwrap.fill(line, max(int(width), 20)) for line in text.splitlines())


def _legend(ax: Axes, keys: Sequence[Any]) -> None:
    """A legend outside the data: to the right of one plot, or shared below several."""
    figure, spec = ax.figure, ax.get_subplotspec()
    panels = spec is not None and spec.get_topmost_subplotspec().get_geometry()[:2] != (1, 1)
    shared = panels and isinstance(figure, DescribedFigure) and figure.get_constrained_layout()
    artists = [
        artist
        for panel in (figure.axes if shared else [ax])
        for artist in (*panel.collections, *panel.containers, *panel.lines)
    ]
    entries = {series_name(artist): artist for artist in [*artists, *keys] if series_name(artist)}
    if not entries:
        return
    handles = list(entries.values())
    names = [_wrap(name, 28) for name in entries]
    if shared:
        figure.legends.clear()
        fitting = int(figure.bbox.width / figure.dpi / (0.7 + 0.075 * max(map(len, names))))
        legend = figure.legend(handles, names, loc="outside lower center", ncols=max(fitting, 1))
    else:
        columns = 1 + len(names) // 17
        legend = ax.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns)
    legend.set_frame_on(False)
    for text in legend.get_texts():
        text.set(parse_math=False, fontsize=9.5)
    for key in legend.legend_handles:
        if hasattr(key, "set_sizes"):  # the faint specks of a large table make a poor key
            key.set_sizes(np.clip(key.get_sizes(), 40, 130))
            key.set_alpha(1)
