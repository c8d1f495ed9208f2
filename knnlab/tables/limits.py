"""How much read_table takes on."""

MAX_FILE_MB = 500
MAX_UNPACKED_MB = 2_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 100_000_000


def check_size(what: str, size: int, limit_mb: int) -> None:
    if size > limit_mb * 1e6:
        raise ValueError(
            f"{what} is {size / 1e6:,.0f} MB, over the limit of {limit_mb:,} MB. "
            "Save only the rows and columns that you need."
        )


def check_range(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"It spans {rows:,} rows by {columns:,} columns, over the limit of {MAX_ROWS:,} rows, "
            f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
            "Copy only the cells that you need into a new file."
        )
