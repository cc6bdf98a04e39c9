"""The figures of one comparison, as results.json holds them."""

import math
import statistics
from typing import TypedDict

from cases import Runtime

FORMAT = 1
CONFIDENCE_PERCENT = 95


class Row(TypedDict):
    suite: str
    case: str
    unit: str
    samples: dict[Runtime, list[float]]  # One for each process.
    failures: dict[Runtime, str]  # Why a runtime has no samples.
    at_most: float | None  # Times the figure of `against`.
    against: Runtime | None


class Results(TypedDict):
    format: int
    machine: dict[str, str]
    rows: list[Row]
    # By graph and runtime: pairs of a task's length in microseconds and the efficiency.
    efficiency: dict[str, dict[Runtime, list[tuple[int, float]]]]


def figure(row: Row, runtime: Runtime) -> float | None:
    samples = row["samples"].get(runtime)
    return statistics.median(samples) if samples else None


def paired_ratios(row: Row) -> list[float]:
    """The sorted ratios of each process on Sluice to its neighbour on the previous build."""
    ours, theirs = row["samples"].get("sluice", []), row["samples"].get("previous", [])
    # One list is empty if that build failed.
    return sorted(new / old for new, old in zip(ours, theirs, strict=False) if old)


def confidence_interval(ratios: list[float]) -> tuple[float, float] | None:
    """Bounds the median of sorted ratios by the sign test, which suits noise of any shape."""
    count = len(ratios)
    interval, misses = None, 0
    for outside in range(count // 2):
        # Of the 2**count ways for the ratios to fall about the true median, these leave it out.
        misses += 2 * math.comb(count, outside)
        if 100 * misses > (100 - CONFIDENCE_PERCENT) * 2**count:
            break
        interval = ratios[outside], ratios[-1 - outside]
    return interval


def ratio(row: Row) -> float | None:
    """Of Sluice's figure to the one that its goal names, or to that of the previous build."""
    if ratios := paired_ratios(row):
        return statistics.median(ratios)
    ours = figure(row, "sluice")
    theirs = figure(row, row["against"]) if row["against"] else None
    return ours / theirs if ours is not None and theirs else None


def rounded(value: float) -> str:
    """To three significant digits, and never with an exponent."""
    value = float(f"{value:.3g}")
    return f"{value:.{sum(value < bound for bound in (100, 10, 1))}f}"


def unit_of(row: Row) -> str:
    return row["unit"].replace("us", "µs").replace("/", " per ")
