"""Timing two ways to do one job, side by side."""

import time
from collections.abc import Callable
from typing import Any


def race(*runners: Callable[[], Any], budget: float = 2.0) -> tuple[list[float], list[Any]]:
    """Each runner's best time in seconds, and its result.

    They take turns for up to seven rounds; one drops out when it has used `budget` seconds.
    """
    times: list[list[float]] = [[] for _ in runners]
    results: list[Any] = [None] * len(runners)
    for _ in range(7):
        for i, run in enumerate(runners):
            if sum(times[i]) < budget:
                time.sleep(0.15)  # idle BLAS and OpenMP threads spin for a while after their work
                start = time.perf_counter()
                results[i] = run()
                times[i].append(time.perf_counter() - start)
    return [min(each) for each in times], results


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))
