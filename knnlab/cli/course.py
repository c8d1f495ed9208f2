"""The lessons that came with the package, as the commands see them."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from knnlab.resources import bundled

SOLUTIONS = "solutions"
Cell = dict[str, Any]


@dataclass(frozen=True)
class Lesson:
    """One notebook. `exercises` maps the name that `check` takes to the exercise's heading."""

    name: str
    title: str
    summary: str
    exercises: dict[str, str]
    cells: list[Cell]

    @property
    def number(self) -> str:
        return self.name[:2]


def notebooks(subfolder: str = "") -> list[Path]:
    """The learner's notebooks in the order of the course, or those in SOLUTIONS."""
    folder = bundled("notebooks") / subfolder
    if paths := sorted(folder.glob("[0-9][0-9]_*.ipynb")):
        return paths
    raise ValueError(f"There are no lessons in {folder}. Install the course again.")


def lessons(subfolder: str = "") -> list[Lesson]:
    return [_read_lesson(path) for path in notebooks(subfolder)]


def exercise_in(cell: Cell) -> str | None:
    """The name of the exercise that is answered in `cell`, if there is one."""
    return cell["metadata"].get("knnlab", {}).get("exercise")


def _read_lesson(path: Path) -> Lesson:
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except ValueError:
        raise ValueError(f"{path} is damaged. Install the course again.") from None
    title, summary, *_ = "".join(cells[0]["source"]).split("\n\n")
    exercises = {
        name: "".join(prompt["source"]).splitlines()[0].lstrip("# ")
        for prompt, answer in pairwise(cells)
        if (name := exercise_in(answer))
    }
    return Lesson(path.stem, title.lstrip("# "), summary, exercises, cells)
