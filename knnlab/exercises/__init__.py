"""The exercise checker. Each lesson's exercises are declared in its own lesson_*.py module."""

from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from knnlab.exercises.feedback import Feedback
from knnlab.exercises.kinds import Exercise


def check(name: str, answer: object) -> Feedback:
    """Say whether `answer` solves the exercise called `name`, and if not, what went wrong.

    >>> check("tomato_to_celery", 45)
    Not yet. That is the sum of the squared differences. One step is missing.
    Your answer: 45
    """
    return find(name).check(answer)


def find(name: str) -> Exercise:
    """The exercise called `name`. Only modules that mention it are imported."""
    for lesson, path in _modules().items():
        if f'"{name}"' in path.read_text(encoding="utf-8"):
            for exercise in exercises_of(lesson):
                if exercise.name == name:
                    return exercise
    close = get_close_matches(str(name), [exercise.name for exercise in all_exercises()], n=1)
    advice = f"Did you mean {close[0]!r}?" if close else "Use the name that the lesson gives."
    raise ValueError(f"There is no exercise called {name!r}. {advice}")


def exercises_of(lesson: str) -> list[Exercise]:
    """The exercises declared for a lesson, such as "02_tomato"."""
    return import_module(f"{__name__}.lesson_{lesson}").EXERCISES


def all_exercises() -> list[Exercise]:
    """Every exercise of the course, lesson by lesson."""
    return [exercise for lesson in _modules() for exercise in exercises_of(lesson)]


def _modules() -> dict[str, Path]:
    paths = sorted(Path(__file__).parent.glob("lesson_*.py"))
    return {path.stem.removeprefix("lesson_"): path for path in paths}
