"""The tables that the benchmarks run on, each as (X, y, queries)."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_sample_image

import knnlab

Job = tuple[np.ndarray, np.ndarray, np.ndarray]


def gaussian(n: int, d: int, n_queries: int) -> Job:
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, d)), rng.integers(3, size=n), rng.normal(size=(n_queries, d))


def codes(n: int, d: int, n_queries: int) -> Job:
    """Columns of four categories each, as numbers."""
    X, y, queries = gaussian(n, d, n_queries)
    return np.digitize(X, [-0.7, 0, 0.7]) * 1.0, y, np.digitize(queries, [-0.7, 0, 0.7]) * 1.0


def letters() -> Job:
    table = knnlab.load("letters")
    X, y = table.drop(columns="letter").to_numpy(float), pd.factorize(table["letter"])[0]
    return np.ascontiguousarray(X[:16_000]), y[:16_000], np.ascontiguousarray(X[16_000:])


def photo(n: int, d: int, n_queries: int) -> Job:
    """Pixels (3 columns) or gray squares of d pixels from a photograph that scikit-learn ships.

    The class is the third of the picture that a row comes from.
    """
    image, side = load_sample_image("china.jpg").astype(float), round(d**0.5)
    if d != 3:
        image = np.lib.stride_tricks.sliding_window_view(image.mean(axis=2), (side, side))
    spots = np.random.default_rng(0).permutation(image.shape[0] * image.shape[1])[: n + n_queries]
    top, left = np.divmod(spots, image.shape[1])
    X = image[top, left].reshape(-1, d)
    return X[:n], (3 * left // image.shape[1])[:n], X[n:]


def mixed(n: int, n_queries: int, missing: bool) -> tuple[pd.DataFrame, np.ndarray, pd.DataFrame]:
    """A made-up table of six number columns and four text columns."""
    rng = np.random.default_rng(0)
    size = n + n_queries
    table = pd.DataFrame({f"number_{j}": rng.normal(size=size) * 10**j for j in range(6)})
    for levels in (2, 3, 5, 12):
        table[f"text_{levels}"] = rng.choice([f"level {i}" for i in range(levels)], size)
    if missing:
        table.loc[rng.random(size) < 0.05, "number_0"] = np.nan
    return table[:n], rng.integers(3, size=n), table[n:]
