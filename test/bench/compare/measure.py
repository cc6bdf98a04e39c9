"""Runs the benchmark programs on each runtime."""

import os
import re
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cases import Case, Command, Runtime
from results import FORMAT, Results, Row

TIME_LIMIT_SECONDS = 120
STARTS_PER_ROUND = 5  # An empty program is one measurement; the others make five of their own.
FIGURE = re.compile(r"^(\w+) +([\d.]+) (\S+)$", re.MULTILINE)
EFFICIENCY = re.compile(r"(\w+)_at_(\d+)")


class Job(NamedTuple):
    runtime: Runtime
    command: Command
    settings: tuple[tuple[str, str], ...] = ()


@dataclass
class Outcome:
    processes: int = 0
    # By name and the number of the process, since a sweep that finds no shortest task prints none.
    samples: defaultdict[str, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    units: dict[str, str] = field(default_factory=dict)
    failure: str | None = None


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def run_with_time_limit(command: list[str | Path], environment: dict[str, str]) -> str:
    # With subprocess's own time limit, the wait would poll, and so blur a start-up time.
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdout=pipe, stderr=pipe) as process:
        watchdog = threading.Timer(TIME_LIMIT_SECONDS, process.kill)
        watchdog.start()
        try:
            printed, complaints = (text.decode(errors="replace") for text in process.communicate())
            timed_out = watchdog.finished.is_set()
        finally:
            watchdog.cancel()
    code = process.returncode
    if code == 0:
        return printed
    if timed_out:
        raise ChildProcessError(f"not finished after {TIME_LIMIT_SECONDS} s")
    ending = signal.strsignal(-code) if code < 0 else f"status {code}"
    said = complaints.splitlines()[:1] or printed.splitlines()[-1:]
    raise ChildProcessError(": ".join([str(ending), *said]))


def describe_machine(programs: Path) -> dict[str, str]:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = {"CPU": f"{len(os.sched_getaffinity(0))} x {cpu[1] if cpu else 'unknown'}"}
    if ", sm_" in output_of(programs / "sluice", "info"):
        query = ("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
        machine["GPU"] = output_of(*query).splitlines()[0].replace(", ", ", driver ")
    return machine


class Comparison:
    def __init__(self, programs: Path, peer: Path | None, previous: Path | None) -> None:
        self.programs = programs
        # Resolved, so that a bare `sluice` is not looked up in PATH.
        self.previous = previous.resolve(strict=True) if previous else None
        self.outcomes: defaultdict[Job, Outcome] = defaultdict(Outcome)
        self.peer_path = None
        if peer:  # Asked for once, so that no shell script is part of a start-up time.
            script = Path(__file__).resolve().parent.parent / "stock-runtime"
            self.peer_path = output_of(script, "run", peer, "printenv", "LD_LIBRARY_PATH").strip()

    def run(self, cases: list[Case], rounds: int, machine: dict[str, str]) -> Results:
        """The runtimes take turns, so that a change in the machine's speed meets them all."""
        jobs = list(dict.fromkeys(job for case in cases for job in self.jobs(case)))
        for job in jobs:
            if not (self.programs / job.command.program).exists():
                raise ValueError(f"there is no {job.command.program} in {self.programs}")
        for number in range(1, rounds + 1):
            print(f"round {number} of {rounds}", file=sys.stderr, flush=True)
            # Back and forth, so that no runtime always goes first.
            order = jobs if number % 2 else reversed(jobs)
            for command, turns in groupby(order, key=lambda job: job.command):
                for job in [*turns] * (STARTS_PER_ROUND if "startup" in command.program else 1):
                    self.run_process(job)
        results = Results(
            format=FORMAT, machine=machine, rows=[self.row(case) for case in cases], efficiency={}
        )
        for job, outcome in self.outcomes.items():
            for name, samples in outcome.samples.items():
                if point := EFFICIENCY.fullmatch(name):
                    curve = results["efficiency"].setdefault(point[1], {})
                    pair = (int(point[2]), statistics.median(samples.values()))
                    curve.setdefault(job.runtime, []).append(pair)
        return results

    def jobs(self, case: Case) -> Iterator[Job]:
        # LLVM's CPU device gives a deferred kernel one thread; this makes the work the same.
        settings = (("SLUICE_BACKEND", "cuda") if case.needs_gpu else ("OMP_NUM_THREADS", "1"),)
        yield Job("sluice", case.openmp, settings)
        if self.previous:
            yield Job("previous", case.openmp, settings)
            return
        if self.peer_path and case.runs_on_llvm:
            yield Job("llvm", case.openmp, settings)
            if not case.needs_gpu:  # Its helper threads often abort there, or only cost time.
                yield Job("llvm", case.openmp, (*settings, ("LIBOMP_USE_HIDDEN_HELPER_TASK", "0")))
        if case.by_hand:
            yield Job("hand", case.by_hand)

    def run_process(self, job: Job) -> None:
        outcome = self.outcomes[job]
        outcome.processes += 1
        command: list[str | Path] = [self.programs / job.command.program]
        command += [job.command.argument] if job.command.argument else []
        environment = {**os.environ, "OMP_TARGET_OFFLOAD": "mandatory", **dict(job.settings)}
        if job.runtime == "sluice":
            command = [self.programs / "sluice", "run", *command]
        elif job.runtime == "previous" and self.previous:
            command = [self.previous, "run", *command]
        elif job.runtime == "llvm" and self.peer_path:
            environment["LD_LIBRARY_PATH"] = self.peer_path
        start = time.perf_counter()
        try:
            printed = run_with_time_limit(command, environment)
        except ChildProcessError as error:
            outcome.failure = str(error)
            return
        milliseconds = (time.perf_counter() - start) * 1e3
        for name, value, unit in [*FIGURE.findall(printed), ("process", milliseconds, "ms")]:
            outcome.samples[name][outcome.processes] = float(value)
            outcome.units[name] = unit

    def row(self, case: Case) -> Row:
        at_most, against = case.goal or (None, None)
        row = Row(
            suite=case.suite,
            case=case.name,
            unit="",
            samples={},
            failures={},
            at_most=None if self.previous else at_most,
            against="previous" if self.previous else against,
        )
        measured: list[tuple[Runtime, dict[int, float]]] = []
        for job in self.jobs(case):
            outcome = self.outcomes[job]
            name = case.name if case.name in outcome.samples else job.command.argument or ""
            # Only the peer may fail now and then, and still have a figure.
            if outcome.failure and (job.runtime != "llvm" or name not in outcome.samples):
                row["failures"][job.runtime] = outcome.failure
            elif name in outcome.samples:
                row["unit"] = row["unit"] or outcome.units[name]
                measured.append((job.runtime, outcome.samples[name]))
        for runtime, by_process in measured:
            # The two builds' samples are paired by position, so one without a partner is left out.
            samples = [
                sample
                for process, sample in by_process.items()
                if not self.previous or all(process in other for _, other in measured)
            ]
            if samples:
                other_way = row["samples"].get(runtime, samples)
                row["samples"][runtime] = min(samples, other_way, key=statistics.median)
                row["failures"].pop(runtime, None)
        return row
