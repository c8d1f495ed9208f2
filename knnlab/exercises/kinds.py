"""The kinds of exercise: Value (a number or a table), Choice, Function and Task.

Anything slow to compute, whether an answer or a list of inputs, is given as a function of no
arguments, so that loading a lesson's exercises costs nothing.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from numbers import Real
from typing import Any

from knnlab.exercises.answers import cells, same, same_when_rounded
from knnlab.exercises.calls import Raised, call, describe_call, has_blank, labeled, unrolled
from knnlab.exercises.feedback import Feedback

STARTER = "starter"  # the "mistake" that a find-the-bug cell makes before the learner touches it
Inputs = Sequence[tuple[Any, ...]] | Callable[[], Sequence[tuple[Any, ...]]]
Mistakes = Mapping[str, tuple[Any, str]]

_FILL_IN = "Replace each `...` in the cell, then run it again."
_LOOK_AGAIN = "That is not the answer. The hints below the cell may help."
_NO_QUOTES = "The answer is a number, so write it without quotes."
_MORE_DECIMALS = "Rounded this far, your answer could be right or wrong. Give more decimals."


class Exercise(ABC):
    """A named task, with a message for each mistake that it recognizes."""

    def __init__(self, name: str, messages: Mapping[str, str]) -> None:
        self.name = name
        self.messages = messages

    def check(self, answer: Any) -> Feedback:
        answer = unrolled(answer)
        if answer is None or _holds_dots(answer) or (callable(answer) and has_blank(answer)):
            return Feedback(self.name, "not_attempted", _FILL_IN)
        return self._assess(answer)

    @abstractmethod
    def _assess(self, answer: Any) -> Feedback:
        """The verdict on an answer that has no blanks left."""

    def _recognized(self, mistake: str, evidence: str) -> Feedback:
        if mistake == STARTER:
            return Feedback(self.name, "not_attempted", self.messages[mistake], evidence)
        return Feedback(self.name, "mistake", self.messages[mistake], evidence, mistake)


class Value(Exercise):
    """A number, a label, a list or a table. `mistakes` maps a name to (wrong value, message)."""

    def __init__(self, name: str, expected: Any, mistakes: Mistakes) -> None:
        super().__init__(name, _messages(mistakes))
        self.expected = expected
        self.mistakes = mistakes

    def _assess(self, answer: Any) -> Feedback:
        wrong = {name: [_computed(value)] for name, (value, _) in self.mistakes.items()}
        expected = _computed(self.expected)
        matches = _matches([answer], [expected], wrong)
        evidence = labeled("Your answer:", answer)
        if matches == [None]:
            return Feedback(self.name, "right")
        if isinstance(answer, str) and isinstance(expected, Real):
            return Feedback(self.name, "wrong", _NO_QUOTES, evidence)
        if not matches or matches[0] is None:
            return Feedback(
                self.name, "wrong", _MORE_DECIMALS if matches else _LOOK_AGAIN, evidence
            )
        return self._recognized(matches[0], evidence)


class Choice(Value):
    """One of a few options. `mistakes` maps a name to (wrong option, explanation)."""

    def _assess(self, answer: Any) -> Feedback:
        options = [self.expected, *(option for option, _ in self.mistakes.values())]
        if isinstance(answer, str):  # "(b)." is "b", and "3" is 3
            text = answer.strip(" ().")
            answer = next((option for option in options if str(option) == text), text)
        feedback = super()._assess(answer)
        if feedback.outcome != "wrong":
            return feedback
        listed = ", ".join(f"`{option!r}`" for option in sorted(options, key=str))
        return Feedback(self.name, "wrong", f"Answer with one of {listed}.", feedback.evidence)


class _Called(Exercise):
    """An exercise whose answer is a function, which is tried on several inputs."""

    inputs: Inputs

    def _assess(self, answer: Any) -> Feedback:
        if not callable(answer):
            message = "Pass the function itself: its name, with no parentheses after it."
            return Feedback(self.name, "wrong", message, labeled("Your answer:", answer))
        inputs = _computed(self.inputs)
        results = [call(answer, arguments) for arguments in inputs]
        if all(result is None for result in results):
            return Feedback(self.name, "not_attempted", "Your function does not `return` anything.")
        if any(_holds_dots(result) for result in results):
            message = "Your function returns `...`. Fill in the blanks in everything that it uses."
            return Feedback(self.name, "not_attempted", message)
        return self._assess_results(inputs, results)

    @abstractmethod
    def _assess_results(self, inputs: Sequence[tuple[Any, ...]], results: list[Any]) -> Feedback:
        """The verdict on what the function returned for each input."""


class Function(_Called):
    """A function that must agree with `reference` on every input. List the smallest input first.

    `mistakes` maps a name to (wrong function, message). A mistake is recognized when the
    learner's function agrees with the wrong one on every input.
    """

    def __init__(
        self, name: str, reference: Callable[..., Any], inputs: Inputs, mistakes: Mistakes
    ) -> None:
        super().__init__(name, _messages(mistakes))
        self.reference = reference
        self.inputs = inputs
        self.mistakes = mistakes

    def _assess_results(self, inputs: Sequence[tuple[Any, ...]], results: list[Any]) -> Feedback:
        expected = [unrolled(self.reference(*deepcopy(arguments))) for arguments in inputs]
        wrong = {
            name: [call(function, arguments) for arguments in inputs]
            for name, (function, _) in self.mistakes.items()
        }
        matches = _matches(results, expected, wrong)
        if matches == [None]:
            return Feedback(self.name, "right", _passed(inputs))

        # Show an input that rounding cannot excuse, if there is one.
        failing = [i for i in range(len(inputs)) if not same(results[i], expected[i])]
        at = min(failing, key=lambda i: same_when_rounded(results[i], expected[i]))
        evidence = describe_call(_parameters(self.reference), inputs[at], results[at])
        if matches and matches[0] is not None:
            return self._recognized(matches[0], evidence)
        message = _MORE_DECIMALS if matches else _failed(results[at])
        return Feedback(
            self.name, "wrong", message, f"{evidence}\n{labeled('Expected:', expected[at])}"
        )


class Task(_Called):
    """A function with many right results, such as a shuffled split.

    `judge(result, *arguments)` returns None if the result is right, a name from `mistakes`
    (which maps names to messages), or else a sentence that says what is wrong. Without
    `inputs` the answer is a value, and the call is `judge(answer)`.
    """

    def __init__(
        self,
        name: str,
        judge: Callable[..., str | None],
        mistakes: Mapping[str, str],
        inputs: Inputs = (),
    ) -> None:
        super().__init__(name, mistakes)
        self.judge = judge
        self.inputs = inputs

    def _assess(self, answer: Any) -> Feedback:
        if self.inputs:
            return super()._assess(answer)
        fault = self._fault(answer, (), labeled("Your answer:", answer))
        return fault or Feedback(self.name, "right")

    def _assess_results(self, inputs: Sequence[tuple[Any, ...]], results: list[Any]) -> Feedback:
        for arguments, result in zip(inputs, results, strict=True):
            evidence = describe_call(_parameters(self.judge)[1:], arguments, result)
            if fault := self._fault(result, arguments, evidence):
                return fault
        return Feedback(self.name, "right", _passed(inputs))

    def _fault(self, result: Any, arguments: tuple[Any, ...], evidence: str) -> Feedback | None:
        if isinstance(result, Raised):
            return Feedback(self.name, "wrong", _failed(result), evidence)
        try:
            ruling = self.judge(result, *deepcopy(arguments))
        except (TypeError, ValueError, LookupError, AttributeError):
            ruling = "That does not have the form that the exercise asks for."
        if ruling is None:
            return None
        if ruling in self.messages:
            return self._recognized(ruling, evidence)
        return Feedback(self.name, "wrong", ruling, evidence)


def _matches(
    results: list[Any], expected: list[Any], wrong: Mapping[str, list[Any]]
) -> list[str | None]:
    """The mistakes that `results` agree with, after None if they agree with `expected`.

    An exact agreement settles it. Only if there is none is rounding allowed for.
    """
    known: list[tuple[str | None, list[Any]]] = [(None, expected), *wrong.items()]
    for name, values in known:
        if all(map(same, results, values)):
            return [name]
    return [name for name, values in known if all(map(same_when_rounded, results, values))]


def _computed(value: Any) -> Any:
    return value() if callable(value) else value


def _holds_dots(value: Any) -> bool:
    return any(cell is ... for cell in cells(value))


def _messages(mistakes: Mistakes) -> dict[str, str]:
    return {name: message for name, (_, message) in mistakes.items()}


def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def _passed(inputs: Sequence[Any]) -> str:
    return f"Your function passed on all {len(inputs)} test inputs."


def _failed(result: Any) -> str:
    if isinstance(result, Raised):
        return "Your function stopped with an error on this input."
    return "Your function gives the wrong result for this input."
