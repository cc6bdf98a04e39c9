"""The figures of one comparison, as results.json holds them."""

import statistics
from typing import TypedDict

from cases import Runtime

FORMAT = 1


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


def ratio(row: Row) -> float | None:
    """Of Sluice's figure to the one that its goal names."""
    ours = figure(row, "sluice")
    theirs = figure(row, row["against"]) if row["against"] else None
    return ours / theirs if ours is not None and theirs else None


def rounded(value: float) -> str:
    """To three significant digits, and never with an exponent."""
    value = float(f"{value:.3g}")
    return f"{value:.{sum(value < bound for bound in (100, 10, 1))}f}"


def unit_of(row: Row) -> str:
    return row["unit"].replace("us", "µs").replace("/", " per ")
