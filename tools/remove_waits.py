#!/usr/bin/env python3
"""Shows that the random programs would notice a missing wait.

Builds Sluice once without each kind of wait, and fails if the programs still pass. Needs
`tools/check` first. Arguments select the waits whose names contain them.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build-without-waits"
SUITE = ROOT / "build/test/lit/clang19-host"
PROGRAMS = SUITE / "random/Output/programs.test.tmp"
# Random programs seldom or never release a mapping that an unordered kernel still uses.
UNORDERED_RELEASE = SUITE / "order/Output/present_data_while_table_changes.c.tmp"
# Nor do they copy out in a region that has been held back for a graph.
LATE_DEVIATIONS = SUITE / "replay/Output/late_deviations.c.tmp"
PROGRAMS_PER_RUN = 50
MOST_RUNS = 40


class Wait(NamedTuple):
    name: str
    file: str
    code: str
    without: str = "{}"
    own_test: Path | None = None


WAITS = [
    Wait(
        "edge between streams",
        "tasks/submitting_task.cpp",
        "submission.stream()->wait_for(before.mark);",
    ),
    Wait(
        "edge from foreign work",
        "tasks/submitting_task.cpp",
        "submission.wait_for_host_writer(before.mark);",
    ),
    Wait("edge to foreign work", "interop/interop_object.cpp", "stream_.wait_for(mark);"),
    Wait("gate", "backend/host/host_queue.cpp", "return gates_opened_ >= gate;", "return true;"),
    Wait("edge to a host task", "abi/host_task.cpp", "(*header.node)->wait_for_predecessors();"),
    Wait("edge from a host task", "tasks/task.cpp", "behind_host_task_ = true;"),
    Wait(
        "hold behind a copy out",
        "tasks/device_task.cpp",
        "|| (outcome.writes_host && reads_host_memory())",
        "",
    ),
    Wait("hold of host code", "tasks/device_task.cpp", "all_must_finish ||", ""),
    Wait("taskwait", "abi/task_hooks.cpp", "scope->children->wait();"),
    Wait("taskwait depend", "abi/scheduling.cpp", "waiter.wait_for_predecessors();"),
    Wait("taskgroup", "abi/task_hooks.cpp", "groups.back()->join.wait();"),
    Wait("barrier", "abi/team_hooks.cpp", "or_fatal([&] { join.wait(); });"),
    Wait(
        "end of a parallel region", "abi/team_hooks.cpp", "wait_for_team(location, region.joins);"
    ),
    Wait("end of a thread", "abi/task_context.cpp", "join.wait();"),
    Wait(
        "undeferred task",
        "abi/scheduling.cpp",
        "task->release();\n    task->wait_until_complete();",
        "task->release();",
    ),
    Wait("blocking construct", "device/submission.cpp", "end.wait_without_asking();"),
    Wait(
        "blocking copy out",
        "device/submission.cpp",
        "stream_->tail().wait_without_asking();",
    ),
    Wait(
        "overlapping copies", "mapping/copy_plan.cpp", "after_host_writers_ = std::move(writers);"
    ),
    Wait(
        "copy in behind a host writer",
        "device/submission.cpp",
        "return std::ranges::all_of(host_writers_, &Mark::reached);",
        "return true;",
    ),
    Wait("first copy in", "mapping/copy_plan.cpp", "remember(after_, mapping.filled);"),
    Wait(
        "last release",
        "mapping/copy_plan.cpp",
        "mapping->kernels) after_kernels_.add(kernel);",
        "mapping->kernels) {}",
        own_test=UNORDERED_RELEASE,
    ),
    Wait(
        "kernels on loan",
        "mapping/loans.cpp",
        "loan.kernels.add(kernel);",
        own_test=UNORDERED_RELEASE,
    ),
    Wait("work on the caller", "device/submission.h", " && stream_->tail().reached()", ""),
    Wait("reuse of device memory", "mapping/copy_plan.cpp", "if (!kept_.empty())", "if (false)"),
    Wait(
        "reuse of staging memory", "device/submission.cpp", "if (!scratch_.empty())", "if (false)"
    ),
    Wait("replay: edge into a loop", "device/replay.h", "held_ > 0 &&", "!period_.empty() &&"),
    Wait("replay: edge in a graph", "backend/host/host_queue.cpp", "queue.wait(ends[parent]);"),
    Wait("replay: start of a branch", "backend/host/host_queue.cpp", "queue.wait(start);"),
    Wait("replay: end of a branch", "backend/host/host_queue.cpp", "wait(ends[tail]);"),
    Wait(
        "replay: work behind held launches",
        "resources/queue.cpp",
        "end_holding();\n  if (tail_protected_",
        "if (tail_protected_",
        own_test=LATE_DEVIATIONS,
    ),
]


def build() -> None:
    command = ["cmake", "--build", str(WORK / "build"), "--target", "sluice"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def failure_of(command: list[str | Path], seed: int) -> str | None:
    folder = WORK / "build/lib/sluice"
    environment = {**os.environ, "SLUICE_SHUFFLE": str(seed), "SLUICE_BACKEND": "host"}
    environment |= {"LD_LIBRARY_PATH": str(folder), "LD_PRELOAD": str(folder / "libsluice.so")}
    result = subprocess.run(
        ["timeout", "20", *command], env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode == 0:
        return None
    return result.stderr.partition("\n")[0] or f"status {result.returncode}"


def first_failure(runs: int) -> str | None:
    for run in range(runs):
        first = run * PROGRAMS_PER_RUN
        if reason := failure_of([PROGRAMS, str(first), str(PROGRAMS_PER_RUN)], run):
            return f"within {first + PROGRAMS_PER_RUN} programs: {reason}"
    return None


def main() -> int:
    # With the originals' times, a file that an earlier run built without a wait would stay so.
    for part in ("cmake", "include", "plugin"):
        shutil.copytree(ROOT / part, WORK / part, copy_function=shutil.copy, dirs_exist_ok=True)
    shutil.copy2(ROOT / "CMakeLists.txt", WORK)
    options = ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-O1 -w", "-DSLUICE_WITH_CUDA=OFF"]
    options.append("-DSLUICE_BUILD_COMMAND=OFF")
    subprocess.run(
        [
            "cmake",
            "-S",
            str(WORK),
            "-B",
            str(WORK / "build"),
            "-G",
            "Ninja",
            "-DCMAKE_CXX_COMPILER=clang++-19",
            *options,
        ],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    build()
    written = (failure_of([test], 0) for test in (UNORDERED_RELEASE, LATE_DEVIATIONS))
    if failure := first_failure(2) or next(filter(None, written), None):
        sys.exit(f"the programs fail with every wait in place, {failure}")

    unnoticed = 0
    for wait in WAITS:
        if sys.argv[1:] and not any(part in wait.name for part in sys.argv[1:]):
            continue
        file = WORK / "plugin" / wait.file
        original = file.read_text()
        if original.count(wait.code) != 1:
            sys.exit(f"{wait.file} no longer has exactly one {wait.code!r}")
        file.write_text(original.replace(wait.code, wait.without))
        try:
            build()
        finally:
            file.write_text(original)
        failure = failure_of([wait.own_test], 0) if wait.own_test else first_failure(MOST_RUNS)
        unnoticed += failure is None
        print(f"{wait.name}: {failure or 'NOT NOTICED'}", flush=True)
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main())
