"""Labels beside points, placed so that they cover neither each other nor any marker."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patheffects import withStroke

from knnlab.plot.style import GRAY, INK

MAX_LABELS = 60
_GAPS = (7, 11, 18, 28, 42, 60, 85)  # from a point to its label, in typographic points
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class PointLabels(Artist):
    """Moves its labels to free places whenever the plot is drawn, since only then are sizes known.

    A label that had to move far gets a line to its point. One with no free place is left out.
    """

    zorder = -1  # drawn before the labels are

    def __init__(self, ax: Axes, points: np.ndarray, texts: Sequence[str]) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.labels: list[Any] = [
            ax.annotate(
                text,
                tuple(point),
                xytext=(0, 0),
                textcoords="offset points",
                ha="center",
                va="center",
                fontsize=9,
                color=INK,
                zorder=6,
                parse_math=False,
                in_layout=False,
                path_effects=[withStroke(linewidth=2, foreground="white")],
                arrowprops={"arrowstyle": "-", "color": GRAY, "lw": 0.6, "shrinkA": 0},
            )
            for point, text in zip(points, texts, strict=True)
        ]
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        pixels = renderer.points_to_pixels(1)
        taken, lines = _marker_boxes(ax, pixels), _line_boxes(ax)
        gaps = np.repeat(_GAPS, len(_DIRECTIONS))
        directions = np.tile(_DIRECTIONS, (len(_GAPS), 1))
        for label in self.labels:
            label.arrow_patch.set_visible(False)
            label.set(visible=True, position=(0, 0))
            half = label.get_window_extent(renderer).size / 2 + pixels / 2
            offsets = directions * gaps[:, None] * pixels + np.clip(2 * directions, -1, 1) * half
            centers = ax.transData.transform(label.xy) + offsets
            boxes = np.hstack([centers - half, centers + half])
            inside = ((boxes[:, :2] >= ax.bbox.min) & (boxes[:, 2:] <= ax.bbox.max)).all(axis=1)
            free = inside & ~_touch(boxes, taken)
            if not free.any():
                label.set_visible(False)
                continue
            # The nearest free place wins, but it is worth a few points to stay clear of others.
            crowded = _touch(boxes + 5 * pixels * np.array([-1, -1, 1, 1]), taken, allowed=2)
            costs = gaps + 8 * _touch(boxes, lines) + 3 * crowded
            best = np.argmin(np.where(free, costs, np.inf))
            label.set_position(tuple(offsets[best] / pixels))
            label.arrow_patch.set_visible(gaps[best] > _GAPS[1])
            taken = np.vstack([taken, boxes[best]])


def _touch(boxes: np.ndarray, others: np.ndarray, allowed: int = 0) -> np.ndarray:
    """Whether each box (left, bottom, right, top) overlaps more than `allowed` of the others."""
    left, bottom, right, top = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return (across & (bottom < others[:, 3]) & (top > others[:, 1])).sum(axis=1) > allowed


def _marker_boxes(ax: Axes, pixels: float) -> np.ndarray:
    boxes = [np.empty((0, 4))]
    for markers in ax.collections:
        if isinstance(markers, PathCollection) and len(markers.get_sizes()):
            centers = ax.transData.transform(markers.get_offsets())
            half = np.sqrt(markers.get_sizes().max()) / 2 * pixels
            boxes.append(np.hstack([centers - half, centers + half]))
    return np.vstack(boxes)


def _line_boxes(ax: Axes) -> np.ndarray:
    """Points along every line, as boxes of no size."""
    paths = [line.get_transform().transform_path(line.get_path()) for line in ax.lines]
    dense = [path.interpolated(1 + 2000 // len(path)).vertices for path in paths if len(path)]
    return np.tile(np.vstack([np.empty((0, 2)), *dense]), 2)
