"""A progress bar for work that turns out to be slow."""

import os
import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
DELAY_SECONDS = 2.0
_one_bar = threading.Lock()


def progress(steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield `steps`, with a bar once they have taken two seconds. Only the outermost loop has one.

    Set the environment variable KNNLAB_NO_PROGRESS to turn bars off.
    """
    if total < 2 or os.environ.get("KNNLAB_NO_PROGRESS") or not _one_bar.acquire(blocking=False):
        yield from steps
        return
    try:
        yield from tqdm(steps, label, total, leave=False, delay=DELAY_SECONDS)
    finally:
        _one_bar.release()
