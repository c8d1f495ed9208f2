"""Which rows train and which rows test."""

import warnings
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import model_selection as splitters

Fold = tuple[np.ndarray, np.ndarray]


class Folds:
    """The (train, test) row numbers that `cv` stands for, among `rows`.

    Only the smaller side of an ordinary fold is stored, so leave-one-out takes little memory.
    """

    def __init__(
        self,
        cv: Any,
        rows: np.ndarray,
        y: np.ndarray,
        stratify: bool,
        groups: np.ndarray | None,
        random_state: Any,
    ) -> None:
        self.rows = rows
        y, groups = y[rows], None if groups is None else groups[rows]
        if isinstance(cv, Integral):
            cv = _splitter(int(cv), y, stratify, groups, random_state)
        elif isinstance(cv, type):
            raise ValueError(f"cv is the class {cv.__name__}. Make one, as in {cv.__name__}().")
        elif isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
            raise ValueError(f"cv={cv!r} must be a number of folds or a scikit-learn splitter.")

        self._folds: list[tuple[np.ndarray | None, np.ndarray]] = []
        self.fewest_training = len(rows)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")  # the report says it
            warnings.filterwarnings("ignore", "The number of unique classes is greater")
            warnings.filterwarnings("ignore", "The groups parameter is ignored")  # checked below
            for train, test in cv.split(rows[:, None], y, groups) if hasattr(cv, "split") else cv:
                self._add(np.asarray(train), np.asarray(test), groups)
        if not self._folds:
            raise ValueError("cv gave no fold with both training rows and test rows.")

    def _add(self, train: np.ndarray, test: np.ndarray, groups: np.ndarray | None) -> None:
        if len(train) == 0 or len(test) == 0:
            return
        if groups is not None and np.isin(groups[test], groups[train]).any():
            raise ValueError(
                "This cv puts rows of one group on both sides of a fold, which leaks. "
                "With groups=, pass a number of folds or a group splitter such as GroupKFold."
            )
        self.fewest_training = min(self.fewest_training, len(train))
        is_rest = np.array_equal(train, np.delete(np.arange(len(self.rows)), test))
        self._folds.append((None if is_rest else train, test))

    def __len__(self) -> int:
        return len(self._folds)

    def __iter__(self) -> Iterator[Fold]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, i: int) -> Fold:
        train, test = self._folds[i]
        return np.delete(self.rows, test) if train is None else self.rows[train], self.rows[test]

    @property
    def tests(self) -> list[np.ndarray]:
        return [self.rows[test] for _, test in self._folds]


def _splitter(n: int, y: np.ndarray, stratify: bool, groups: np.ndarray | None, seed: Any) -> Any:
    available, unit = (len(y), "rows") if groups is None else (len(np.unique(groups)), "groups")
    if n < 2:
        raise ValueError(f"cv={n}, but cross-validation needs at least 2 folds.")
    if n > available:
        raise ValueError(f"cv={n} needs at least {n} {unit}, but there are only {available}.")
    stratify = stratify and np.bincount(y).max() >= n
    if groups is None:
        kind = splitters.StratifiedKFold if stratify else splitters.KFold
    else:
        kind = splitters.StratifiedGroupKFold if stratify else splitters.GroupKFold
    return kind(n, shuffle=True, random_state=seed)
