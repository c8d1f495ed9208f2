"""Text for the terminal."""


def printable(text: object) -> str:
    r"""`text` with control characters spelled out, so that a file name cannot move the cursor.

    >>> print(printable("Zoë\x1b[2J\n"))
    Zoë\x1b[2J\n
    """
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(text))
