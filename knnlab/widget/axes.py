"""The playground's two axes. They stay fixed, so that only what the learner changes moves."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from knnlab.plot.frame import column_name

PADDING = 1.24  # an axis is this many times as long as its data, which leaves room for labels
THINNEST = 2.5  # past this ratio of ranges, one scale for both axes leaves only a strip of data


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    ticks: list[tuple[float, str]]
    snap: float  # a dragged query lands on multiples of this
    stride: float  # how far an arrow key moves it


def frame(positions: np.ndarray, columns: list[Hashable]) -> list[Axis]:
    """Axes around the positions, of equal length where that is readable, so a circle is round.

    >>> across, up = frame(np.array([[0, 0], [10, 5]]), ["a", "b"])
    >>> round(across.high - across.low, 1), round(up.high - up.low, 1), up.snap
    (12.4, 12.4, 0.1)
    """
    low, high = positions.min(axis=0), positions.max(axis=0)
    spans = np.where(high > low, high - low, (high - low).max() or 1)
    if spans.max() <= THINNEST * spans.min():
        spans = np.full(2, spans.max())
    middles = (low + high) / 2
    spans = np.maximum(spans, 1e-10 * np.abs(middles))  # any closer, and floats run out of digits
    return [
        _axis(column_name(name), float(middle), float(PADDING * span))
        for name, middle, span in zip(columns, middles, spans, strict=True)
    ]


def same_scale(axes: list[Axis]) -> bool:
    return math.isclose(*(axis.high - axis.low for axis in axes), rel_tol=1e-3)


def _axis(name: str, middle: float, length: float) -> Axis:
    low, high = middle - length / 2, middle + length / 2
    values = MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(low, high)
    step = float(f"{values[1] - values[0]:.1g}")
    decimals = max(0, -math.floor(math.log10(step)))
    ticks = [(float(v), f"{v:z,.{decimals}f}") for v in values if low <= v <= high]
    return Axis(name, low, high, ticks, 10.0 ** math.floor(math.log10(length / 100)), step / 10)
