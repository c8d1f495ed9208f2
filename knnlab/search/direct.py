"""The plain search: measure the distance to every row."""

import numpy as np

from knnlab.metrics import TOLERANCE
from knnlab.search.neighbors import Neighbors
from knnlab.space import Space


class Direct:
    """Best for small jobs, and right for every metric."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.block = max(1, 2**18 // len(space.points))

    def nearest(self, queries: np.ndarray, k: int) -> Neighbors:
        distances = self.space.distances(queries)
        kth = np.partition(distances, k - 1, axis=1)[:, k - 1, None]
        pairs = np.flatnonzero(distances <= kth * (1 + TOLERANCE))
        query, row = np.divmod(pairs, distances.shape[1])
        return Neighbors.nearest(len(queries), query, row, distances.ravel()[pairs], k)
