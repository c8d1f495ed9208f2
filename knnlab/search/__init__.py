"""Finding the nearest rows. Three searches sit behind `Index`, and all give the same answer."""

from knnlab.search.index import Index
from knnlab.search.neighbors import Neighbors

__all__ = ["Index", "Neighbors"]
