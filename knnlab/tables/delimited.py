"""The cells of a text file: CSV, TSV and their relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet
import numpy as np
import pandas as pd

from knnlab.tables.cells import HEAD_ROWS, Head, as_cells, is_missing_mark
from knnlab.tables.job import Job
from knnlab.tables.limits import check_range
from knnlab.tables.numbers import spelling

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030"]
SEPARATORS = "\t;|,"  # on equal evidence the comma loses, since it also occurs inside numbers
NO_SEPARATOR = "\x1f"
CELLS_PER_STEP = 1_000_000


class TextFile:
    """`head` holds the first rows, and `body` reads all rows from a given one on."""

    def __init__(self, data: bytes, job: Job) -> None:
        self.job = job
        if job.sheet is not None:
            raise ValueError("It is a text file, which has no sheets. Leave out sheet=.")
        text, encoding = _decode(data, job.encoding)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if declared := re.match(r'"?sep=([^\w\n"])"?[,;\t]*\n', text, re.IGNORECASE):
            job.sep, text = job.sep or declared[1], text[declared.end() - 1 :]
        start = text[:200_000].lstrip()
        if re.match(r'<(\?xml|!doctype|html|table)|\[?\s*\{\s*"', start, re.IGNORECASE):
            raise ValueError("It holds HTML, XML or JSON. Save the table as CSV or .xlsx.")
        check_range(text.count("\n"), 1)
        job.sep = job.sep or _separator(start.split("\n")[:HEAD_ROWS])
        self.sep, self.data = job.sep or NO_SEPARATOR, text.encode()
        self.how = f"separated by {job.sep!r}" if job.sep else "no separator"
        if not text.isascii() and "utf" not in encoding.lower():
            word = re.findall(r"[A-Za-z]{0,9}[^\0-\x7f]\w{0,9}", _first_accented_line(text))[0]
            job.note(f"Decoded as {encoding}, as in {word!r} (encoding=)")
        self.lines, self.widths = self._measure()
        check_range(len(self.lines), self.widths.max(initial=0))
        rows = ((line, [cell.strip() for cell in cells]) for line, cells in self._records())
        filled = (row for row in rows if any(row[1]) and row[0] not in job.skip_rows)
        self.head: Head = dict(islice(filled, HEAD_ROWS + (job.header_row or 0)))

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's cells, with the line on which it starts."""
        lines = io.TextIOWrapper(io.BytesIO(self.data), "utf-8")
        reader, line = csv.reader(lines, delimiter=self.sep, skipinitialspace=True), 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise _open_quote(line) from None

    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's line and its number of cells. pandas would pad a short row without a word."""
        lines = self.data.removesuffix(b"\n").split(b"\n")
        if b'"' not in self.data and self.sep != " ":
            sep = self.sep.encode()
            return np.arange(len(lines)) + 1, np.array([line.count(sep) + 1 for line in lines])
        starts, widths = [], []
        for line, cells in self._records():
            starts.append(line)
            widths.append(len(cells))
            if len(starts) % 50_000 == 0:
                self.job.reach(0.2 * line / len(lines))
        heights = np.diff([*starts, len(lines) + 1])
        for row in np.flatnonzero(heights > 1):  # a real line break in a cell, or a stray quote?
            record = map(bytes.decode, lines[starts[row] - 1 : starts[row] - 1 + heights[row]])
            try:
                list(csv.reader(record, delimiter=self.sep, skipinitialspace=True, strict=True))
            except csv.Error:
                raise _open_quote(starts[row]) from None
        if tall := [starts[row] for row in np.flatnonzero(heights > 1)]:
            self.job.note(f"A quoted cell runs over several lines from {self.job.at(tall)}")
        return np.array(starts), np.array(widths)

    def body(self, first: int) -> pd.DataFrame:
        """The cells from line `first` on. pandas converts the columns of plain decimals itself."""
        decimals = self._decimal_columns(first)
        table = self._read(first, decimals)
        if failed := {i for i in decimals if not _all_finite(table[i])}:
            table = self._read(first, decimals - failed)
        cells = {}
        for i, column in table.items():
            self.job.reach(0.4 + 0.2 * i / table.shape[1])
            cells[i] = column if column.dtype == float else as_cells(column)
        return pd.DataFrame(cells, table.index, copy=False)

    def _decimal_columns(self, first: int) -> set[int]:
        """Columns that start with plain numbers, in which "." is provably the decimal mark."""
        if len(self.lines) <= HEAD_ROWS or self.job.decimal == ",":
            return set()
        if self.job.columns or len(self.job.missing):  # these keywords speak of cells as typed
            return set()
        sample = pd.DataFrame([cells for line, cells in self.head.items() if line >= first])
        return {
            i
            for i, cells in sample.fillna("").items()
            if all(re.fullmatch(r"-?\d*\.?\d*(e[-+]?\d+)?", cell) for cell in cells)
            and any(spelling(cell).marks == "." for cell in cells)
        }

    def _read(self, first: int, decimals: set[int]) -> pd.DataFrame:
        skipped, width = np.searchsorted(self.lines, first), self.widths.max()
        lines = self.lines[skipped:]
        rest = self.data.split(b"\n", lines[0] - 1)[-1]
        header = self.sep.join(f'"{i}"' for i in range(width)).encode() + b"\n"
        chunks = []
        try:
            with pd.read_csv(
                io.BytesIO(header + rest),
                sep=self.sep,
                header=0,
                names=range(width),
                dtype={i: object for i in range(width) if i not in decimals},
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=CELLS_PER_STEP // width,
            ) as reader:
                for chunk in reader:
                    chunks.append(chunk)
                    self.job.reach(0.2 + 0.2 * chunk.index.stop / len(lines))
        except pd.errors.ParserError as error:
            if "EOF inside string" in str(error):
                raise _open_quote(lines[-1]) from None
            raise
        return pd.concat(chunks).set_axis(lines)

    def check(self, table: pd.DataFrame, header: list[str]) -> None:
        """Refuse a row that has a cell too many. Report rows that have too few."""
        job = self.job
        if job.names is not None:
            return
        widths = pd.Series(self.widths, self.lines)[table.index]
        named = max((i + 1 for i, name in enumerate(header) if name), default=widths.mode()[0])
        for i in table.columns[table.columns >= named]:
            filled = table[i].notna()
            if filled.any() and (0 < len(header) <= i or filled.mean() <= 0.5):
                line = filled.idxmax()
                raise ValueError(
                    f"Line {line} has {i + 1} cells or more, but the table has {named} columns. If "
                    f"a cell contains {self.sep!r}, put double quotes around that cell. Otherwise "
                    f"pass skip_rows=[{line}] to leave the line out, names= to name every column, "
                    "or sep= for another separator."
                )
        if len(short := widths.index[widths < named]):
            job.note(f"Too few cells on {job.at(short)}: the last ones are missing (skip_rows=)")


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    )
    try:
        text = data.decode(encoding) if encoding else "\0"
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"It cannot be read as {encoding} ({error}). "
            "Name its encoding, as in encoding='cp1250', or save it as CSV UTF-8."
        ) from None
    if "\0" in text:
        raise ValueError(
            "It has NUL or other control bytes, so it is neither text nor a workbook. "
            "Save the table as CSV or .xlsx. If it is text, pass encoding=, such as 'utf-16-le'."
        )
    return text.removeprefix("\ufeff"), str(encoding)


def _first_accented_line(text: str) -> str:
    return next(line for line in text.split("\n") if not line.isascii())


def _separator(lines: list[str]) -> str | None:
    """The character that cuts most rows into the same number of cells. None for one column."""
    rows = [row for row in re.sub(r'"[^"]*"', "x", "\n".join(lines)).split("\n") if row.strip()]

    def agreement(sep: str) -> int:
        counts = Counter(row.count(sep) for row in rows if sep in row)
        if not counts:
            return 0
        [(cuts, n_rows)] = counts.most_common(1)
        if sep in rows[0]:
            return n_rows if 2 * counts.total() >= len(rows) or cuts > 1 or n_rows > 1 else 0
        if all(spelling(row.strip()).marks or is_missing_mark(row) for row in rows[1:]):
            return 0  # one column with decimal commas
        having = [i for i, row in enumerate(rows) if sep in row]
        if cuts == 1 and 10 * len(having) < 8 * (having[-1] - having[0] + 1):
            return 0  # one column, in which some cells hold this character
        if sep != "," and 2 * n_rows > len(rows) and "," not in rows[having[0]]:
            return len(rows) + 1  # commas in titles and in numbers must not outvote a header
        under_titles = cuts > 1 and (n_rows > 1 or len(rows) == 2)
        return n_rows if under_titles or (n_rows > 1 and 2 * n_rows >= len(rows)) else 0

    best = max(SEPARATORS, key=agreement)
    if agreement(best):
        return best
    words = [row.split() for row in rows]
    if (
        len({len(row) for row in words}) == 1
        and sum(bool(spelling(w).marks) for w in words[-1]) > 1
    ):
        return " "
    return None


def _all_finite(column: pd.Series) -> bool:
    return column.dtype == float and not np.isinf(column).any()


def _open_quote(line: int) -> ValueError:
    return ValueError(
        f'A cell on line {line} starts with a double quote (") that is never properly closed. '
        "Close it or remove it."
    )
