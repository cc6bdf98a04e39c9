"""Measures what SLUICE_TRACE costs, and how well a trace agrees with offload_bench's own timing."""

import argparse
import bisect
import json
import os
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

CASES = ["blocking", "independent", "chain", "stencil", "concurrent", "pipeline", "pipeline_pinned"]
REPETITIONS = 5  # As in bench.h, which also runs one to warm up.


def measure(command: list[str], trace: Path | None) -> tuple[float, str]:
    environment = {**os.environ, "OMP_TARGET_OFFLOAD": "mandatory"}
    environment["SLUICE_TRACE"] = str(trace or "")
    printed = subprocess.check_output(command, env=environment, text=True)
    _, value, unit = printed.split()
    return float(value), unit


def read_from(trace: Path, unit: str) -> float | None:
    """Each repetition ends in a taskwait, and lasts from its first device work to its last."""
    slices = [each for each in json.loads(trace.read_text())["traceEvents"] if each["ph"] == "X"]
    deferred = {each["args"]["task"] for each in slices if each["cat"] == "create"}
    joins = sorted(each["ts"] + each["dur"] for each in slices if each["name"] == "taskwait")
    repetitions = defaultdict(list)
    for each in slices:
        if each["cat"] in ("kernel", "transfer") and each["args"]["task"] in deferred:
            repetitions[bisect.bisect(joins, each["ts"])].append(each)
    figures = []
    for number in sorted(repetitions)[-REPETITIONS:]:
        work = repetitions[number]
        length = max(each["ts"] + each["dur"] for each in work) - min(each["ts"] for each in work)
        figures.append(length / (1e3 if unit == "ms" else len(work)))
    return statistics.median(figures) if figures else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", type=Path, help="offload_bench_cuda or offload_bench_host")
    parser.add_argument("cases", nargs="*", default=CASES)
    arguments = parser.parse_args()
    print("| Case | Untraced | Traced | Read from the trace |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.json"
        for case in arguments.cases:
            command = [str(arguments.benchmark.parent / "sluice"), "run"]
            command += [str(arguments.benchmark), case]
            untraced, unit = measure(command, None)
            traced, _ = measure(command, trace)
            read = read_from(trace, unit)
            agreement = f"{read:.3g} ({read / traced - 1:+.1%})" if read else ""
            print(f"| `{case}`, {unit} | {untraced:.3g} | {traced:.3g} | {agreement} |", flush=True)


if __name__ == "__main__":
    main()
