"""The tables that the course uses. data/README.md credits their sources."""

import pandas as pd

from knnlab.resources import bundled

TARGETS = {
    "foods": "food_type",
    "tshirts": "size",
    "penguins": "species",
    "votes": "party",
    "heart": "disease",
    "cars": "mpg",
    "letters": "letter",
    "iris": "species",
    "wine": "cultivar",
    "digits": "digit",
}


def load(name: str) -> pd.DataFrame:
    """A fresh copy of one of the course's tables, with its target column.

    >>> load("tshirts").shape
    (18, 3)
    """
    if not isinstance(name, str) or name not in TARGETS:
        raise ValueError(
            f"There is no table called {name!r}. Choose from {', '.join(TARGETS)}, "
            "or open a file of your own with knnlab.read_table."
        )
    if name not in ("iris", "wine", "digits"):
        return pd.read_csv(bundled("data") / f"{name}.csv")

    from sklearn import datasets  # slow to import, and only these three need it

    source = getattr(datasets, f"load_{name}")()
    table = pd.DataFrame(source.data, columns=source.feature_names)
    target = source.target_names[source.target]
    return table.assign(**{TARGETS[name]: target})
