"""Results that read well as text and as HTML."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

from knnlab.columns.inputs import plain

LONGEST_CELL = 40


def shown(value: Any) -> str:
    """One of the user's values as they would write it. Only computed-looking floats are rounded.

    >>> shown(3.0), shown(0.1 + 0.2), shown(None), shown(pd.Timestamp("2021-04-03"))
    ('3', '0.3', 'missing', '2021-04-03')
    """
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "missing"
    if isinstance(value, float | np.floating):
        if float(f"{value:.10g}") == value or not np.isfinite(value):
            return f"{value:.10g}"
        return f"{value:.6g}" if abs(float(value)) < 1e4 else f"{value:.2f}".removesuffix(".00")
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return str(value.date())
    text = " ".join(str(plain(value)).splitlines())
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 3] + "..."


def figure(value: float, decimals: int = 2) -> str:
    """A computed number, with more decimals if it would otherwise look like 0."""
    value = float(f"{value:.10g}") + 0.0  # rounding noise must not decide the last digit
    if 0 < abs(value) < 10.0 ** (1 - decimals):
        return f"{value:.2g}"
    return f"{value:,.{decimals}f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def named(values: Any, most: int = 6) -> str:
    """A few names in running text.

    >>> named(["age", "city", "plan"]), named("abcde", most=2)
    ('age, city and plan', 'a, b and 3 more')
    """
    values = list(values)
    names = [shown(value) for value in values[:most]]
    if len(values) > most:
        names.append(f"{len(values) - most:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


class Report:
    """Shows a headline, then sentences and tables of text."""

    def _parts(self) -> list[str | pd.DataFrame]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(
            part if isinstance(part, str) else part.to_string() for part in self._parts()
        )

    def _repr_html_(self) -> str:
        headline, *parts = self._parts()
        body = [f"<p><strong>{escape(str(headline))}</strong></p>"] + [
            f'<p style="margin: 0.3em 0">{escape(part)}</p>'
            if isinstance(part, str)
            else part.to_html(border=0).replace("<table ", '<table style="margin-left: 0" ', 1)
            for part in parts
        ]
        # These classes keep a label such as "$5 to $10" from being typeset as a formula.
        return '<div class="tex2jax_ignore mathjax_ignore">\n' + "\n".join(body) + "\n</div>"
