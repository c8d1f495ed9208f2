"""Numbers as people write them: 1.234,50 or $1,234.50 or (12) or 15%."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knnlab.tables.cells import Column, shapes

_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|RUB|KRW"
CURRENCY = rf"(?:US|R|A|AU|C|CA|NZ|HK)?\$|[€£¥￥₹₩₽₺₪₫₱₦฿円元]|(?:{_CODES}|kr|Rs|Fr|zł|Kč)\.?"
_MEASURE = (
    r"%|°[CF]?|[mk]?g|lbs?|oz|[mck]?m|m[²2]|ft|in|mi|m[lL]|km/h|mph|kWh?|k?cal|[kMGT]B|ms|sec|min"
    r"|(?<= )[hslL]|(?:hour|hr|day|week|month|year|yr)s?"
)
_PARTS = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{CURRENCY})? *(?P<inner>[-+(])? ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<power>[eE][-+]?[0-9]{1,3})?(?P<last>-)?"
    rf" ?(?P<after>{CURRENCY}|{_MEASURE})?(?P<close>\))?"
)
_ACCOUNTING_ZERO = re.compile(rf"({CURRENCY}) *-|- *({CURRENCY})")
_PLAIN = str.maketrans("\u2212\u2013\u2019\u00a0\u202f\u2009", "--'   ")  # typeset signs and spaces
_PLAIN |= {ord(sign) + 0xFEE0: ord(sign) for sign in "0123456789.,+-%"}  # full-width forms
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d?\d?([{other}' ])\d{{3}}(?:\1\d{{3}})*|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
_CODE = re.compile(r"0\d+|\+\d[\d ]{8,}|\d{16,}")  # a float would lose part of these


class Spelling(NamedTuple):
    marks: str  # the decimal marks under which it is a number: ".", ",", both or neither
    unit: str = ""
    negative: bool = False
    digits: slice = slice(0)
    has_mark: bool = False
    has_spaces: bool = False


@lru_cache(maxsize=4096)
def spelling(text: str) -> Spelling:
    """Take a number apart.

    >>> [spelling(text).marks for text in ["1.5", "1.234,5", "1.234", "03.04.2021"]]
    ['.', ',', '.,', '']
    """
    if len(text) > 80:
        return Spelling("")
    text = text.translate(_PLAIN)
    if zero := _ACCOUNTING_ZERO.fullmatch(text):
        return Spelling(".,", unit=zero[1] or zero[2])
    parts = _PARTS.fullmatch(text)
    if not parts or (parts["before"] and parts["after"]):
        return Spelling("")
    signs = "".join(parts[name] or "" for name in ("open", "sign", "inner", "last", "close"))
    if signs not in ("", "+", "-", "()"):
        return Spelling("")
    digits = parts["digits"]
    return Spelling(
        marks="".join(mark for mark in ".," if _DIGITS[mark].fullmatch(digits)),
        unit=parts["before"] or parts["after"] or "",
        negative=signs in ("-", "()"),
        digits=slice(parts.start("digits"), max(parts.end("digits"), parts.end("power"))),
        has_mark="." in digits or "," in digits,
        has_spaces=" " in digits or "'" in digits,
    )


class Numbers:
    """A column's distinct values, seen as numbers. Each array has one entry for each value."""

    def __init__(self, column: Column) -> None:
        self.column, self.stored = column, column.stored
        self.codes, self.shapes = shapes(column.texts)
        self.spellings = [spelling(shape.replace("m9", "m2")) for shape in self.shapes]
        self.fits = {
            mark: self.where([mark in each.marks for each in self.spellings]) | self.stored
            for mark in ".,"
        }
        self.found = self.fits["."] | self.fits[","]
        self.marked = self.where([each.has_mark for each in self.spellings]) & ~self.stored
        self.marked &= self.found

    def where(self, per_shape: list[bool]) -> np.ndarray:
        return np.array(per_shape, dtype=bool)[self.codes]

    def possible_marks(self) -> list[str]:
        """The decimal marks under which all of them can be read."""
        return [mark for mark, fits in self.fits.items() if (fits == self.found).all()]

    def are_codes(self) -> bool:
        return not self.marked.any() and any(map(_CODE.fullmatch, self.shapes))

    def units(self) -> dict[str, np.ndarray]:
        """Which values carry which unit. A bare number has the unit ""."""
        units = [re.sub(r"(?<=\w\w)s$", "", each.unit) for each in self.spellings]
        present = {unit for unit, each in zip(units, self.spellings, strict=True) if each.marks}
        return {u: self.where([u == unit for unit in units]) & self.found for u in sorted(present)}

    def read(self, mark: str) -> np.ndarray:
        """The values under this decimal mark, with NaN for what is no number."""
        result = np.full(len(self.codes), np.nan)
        result[self.stored] = self.column.values[self.stored]
        written = self.fits[mark] & ~self.stored
        if written.any():
            spans = [each.digits for each in self.spellings]
            pairs = zip(self.column.values[written], self.codes[written].tolist(), strict=True)
            joined = "\0".join([text[spans[code]] or "0" for text, code in pairs])
            bare = str.maketrans(mark, ".", ".,' ".replace(mark, ""))
            digits = joined.translate(_PLAIN).translate(bare).split("\0")
            result[written] = np.array(digits, dtype=float)
            result[written & self.where([each.negative for each in self.spellings])] *= -1
            percent = written & self.where([each.unit == "%" for each in self.spellings])
            result[percent] = [float(f"{x / 100:.15g}") for x in result[percent].tolist()]
        return result
