"""The results as Markdown."""

from cases import RUNTIMES, SUITES, Runtime
from results import (
    Results,
    Row,
    confidence_interval,
    figure,
    paired_ratios,
    ratio,
    rounded,
    unit_of,
)


def line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def cell(row: Row, runtime: Runtime) -> str:
    value = figure(row, runtime)
    if value is not None:
        return rounded(value)
    return "failed" if runtime in row["failures"] else ""


def ratio_cell(row: Row) -> str:
    measured = ratio(row)
    if interval := confidence_interval(paired_ratios(row)):
        return f"{measured:.3f} ({interval[0]:.3f} to {interval[1]:.3f})"
    return "" if measured is None else f"{measured:.{2 if measured >= 0.1 else 4}f}"


def suite_table(rows: list[Row]) -> list[str]:
    runtimes = [runtime for runtime in RUNTIMES if any(cell(row, runtime) for row in rows)]
    against = next((row["against"] for row in rows if ratio(row) is not None), None)
    head = ["Case", "Unit", *(RUNTIMES[runtime] for runtime in runtimes)]
    head += [f"Sluice / {RUNTIMES[against]}"] if against else []
    lines = [line(head), "|---" * len(head) + "|"]
    for row in rows:
        cells = [f"`{row['case']}`", unit_of(row), *(cell(row, runtime) for runtime in runtimes)]
        lines.append(line(cells + ([ratio_cell(row)] if against else [])))
    return lines


def render(results: Results) -> str:
    lines = [f"- {part}: {text}" for part, text in results["machine"].items()]
    for suite, title in SUITES.items():
        rows = [row for row in results["rows"] if row["suite"] == suite]
        if not rows:
            continue
        lines += ["", f"## {title}", "", *suite_table(rows)]
        for row in rows:
            for runtime, reason in row["failures"].items():
                lines += ["", f"`{row['case']}` failed on {RUNTIMES[runtime]}: {reason}"]
    return "\n".join(lines) + "\n"
