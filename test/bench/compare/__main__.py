"""Measures Sluice beside LLVM's runtime and hand-written CUDA, or beside a previous build.

Writes results.json, table.md and chart.svg, and prints the table. The status is 1 if a benchmark
fails on Sluice or by hand; a missed goal is only noted on stderr.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import chart
import table
from cases import SUITES, select
from measure import Comparison, describe_machine
from results import FORMAT, Results, ratio


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    parser.add_argument(
        "cases",
        nargs="*",
        metavar="SUITE[/CASE]",
        help=f"{', '.join(SUITES)}; by default all that this machine can run",
    )
    parser.add_argument("--programs", type=Path, default="build/bin", help="the benchmarks' folder")
    parser.add_argument("--peer", type=Path, help="what `stock-runtime pack` has made")
    parser.add_argument(
        "--previous",
        type=Path,
        metavar="SLUICE",
        help="the `sluice` command of another build; measures beside that build alone",
    )
    parser.add_argument("--output", type=Path, default="comparison", help="a folder to write to")
    parser.add_argument("--rounds", type=int, default=3, help="processes for each figure")
    parser.add_argument("--render", type=Path, help="measure nothing, and read this results.json")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def read_results(file: Path) -> Results:
    try:
        results: Results = json.loads(file.read_text())
    except ValueError as error:
        raise ValueError(f"{file} is not JSON: {error}") from error
    if not isinstance(results, dict) or results.get("format") != FORMAT:
        raise ValueError(f"{file} does not hold results of format {FORMAT}")
    return results


def note_missed_goals(results: Results) -> None:
    for row in results["rows"]:
        measured, goal = ratio(row), row["at_most"]
        if measured is not None and goal is not None and measured > goal:
            case = f"{row['suite']}/{row['case']}"
            print(f"compare: {case} has a ratio of {measured:.3g}, over {goal:g}", file=sys.stderr)


def compare(arguments: argparse.Namespace) -> int:
    arguments.output.mkdir(parents=True, exist_ok=True)
    if arguments.render:
        results = read_results(arguments.render)
    else:
        machine = describe_machine(arguments.programs)
        cases = select(arguments.cases, has_gpu="GPU" in machine)
        comparison = Comparison(arguments.programs, arguments.peer, arguments.previous)
        results = comparison.run(cases, arguments.rounds, machine)
        (arguments.output / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    text = table.render(results)
    print(text, end="")
    (arguments.output / "table.md").write_text(text, encoding="utf-8")
    (arguments.output / "chart.svg").write_text(chart.render(results), encoding="utf-8")
    note_missed_goals(results)
    return int(any(runtime != "llvm" for row in results["rows"] for runtime in row["failures"]))


if __name__ == "__main__":
    try:
        sys.exit(compare(parse_arguments()))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"compare: {error}", file=sys.stderr)
        sys.exit(2)
