"""The course's colors and markers."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

from matplotlib.colors import ListedColormap

INK = "#222222"
GRAY = "#6B6B6B"
PALE = "#DDDDDD"

# From the color-blind-safe palettes of Okabe and Ito, and of Paul Tol. Eight colors and nine
# markers, taken in step, give 72 different pairs.
COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC3311", "#CC79A7", "#56B4E9", "#332288", "#999933")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">")
MAX_CLASSES = len(COLORS) * len(MARKERS)
DASHES = ("-", "--", "-.", ":")

# A class's position in its family is its place in COLORS and MARKERS.
_FAMILIES: list[Sequence[str | None]] = [
    ("protein", "fruit", "vegetable"),
    (None, None, "green", "red"),
    ("democrat", None, None, "republican"),
    ("Adelie", "Chinstrap", "Gentoo"),
    ("setosa", "versicolor", "virginica"),
    ("class_0", "class_1", "class_2"),
    ("no", "yes"),
    ("False", "True"),
    "0123456789",
    "MLABCDEFGHIJKNOPQRSTUVWXYZ",  # the T-shirt sizes first
]
_PLACES = {name: place for family in _FAMILIES for place, name in enumerate(family) if name}


def class_styles(classes: Iterable[Hashable]) -> dict[Any, tuple[str, str]]:
    """A hex color and a matplotlib marker for each distinct class, in the order given.

    The course's classes look the same whichever others are present. Other classes take the
    styles that are left, in alphabetical order.

    >>> class_styles(["fruit", "vegetable"])
    {'fruit': ('#E69F00', 's'), 'vegetable': ('#009E73', '^')}
    """
    names = list(dict.fromkeys(classes))
    places: dict[Hashable, int] = {}
    for name in sorted(names, key=lambda name: (str(name) not in _PLACES, str(name))):
        taken = set(places.values())
        usual = _PLACES.get(str(name), 0)
        places[name] = next(place for place in count(usual) if place not in taken)
    return {
        name: (COLORS[places[name] % len(COLORS)], MARKERS[places[name] % len(MARKERS)])
        for name in names
    }


class NamedColors(ListedColormap):
    """Colors for an image whose values 0, 1, 2... stand for names, which its description uses."""

    def __init__(self, colors: dict[Any, Any]) -> None:
        super().__init__(list(colors.values()))
        self.names = [str(name) for name in colors]

    def image_options(self) -> dict[str, Any]:
        """Options for `Axes.imshow` that give each value its own color and never blend values."""
        return {"cmap": self, "vmin": -0.5, "vmax": self.N - 0.5, "interpolation_stage": "rgba"}
