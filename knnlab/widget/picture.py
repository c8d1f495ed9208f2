"""The playground as a still picture, for viewers that cannot run it."""

import io
from base64 import b64encode
from typing import Any

import matplotlib.pyplot as plt
from PIL import Image

from knnlab import plot
from knnlab.widget.board import Board


def still(board: Board, caption: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and the metadata of a notebook output: a PNG, and the same in words."""
    figure, ax = plot.subplots()
    try:
        if board.settings.regions:
            plot.decision_regions(board.model, query=board.query, ax=ax)
        else:
            labels = [point.label for point in board.points.values()]
            plot.neighbors(board.explanation, labels=labels, ax=ax)
        figure.suptitle("Run this cell in JupyterLab to drag the star.", fontsize=9, style="italic")
        png, words = figure.png(), f"{caption}\n{figure!r}"
    finally:
        plt.close(figure)  # or the notebook would show it a second time
    width, height = Image.open(io.BytesIO(png)).size
    return (
        {"image/png": b64encode(png).decode(), "text/plain": words},
        {"image/png": {"alt": words, "width": width // 2, "height": height // 2}},
    )
