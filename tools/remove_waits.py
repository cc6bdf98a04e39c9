#!/usr/bin/env python3
"""Shows that the tests would notice a missing wait, or a fix that is taken out.

Builds Sluice once without each, and fails if its check still passes. Needs `tools/check` and
`tools/check-hsa` first. Arguments select the entries whose names contain them.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build-without-waits"
PROGRAMS_PER_RUN = 50
RANDOM = "random/programs.test"
CONTRACT = "contract/backend.test"


class Check(NamedTuple):
    """Runs the program of a lit test, as `tools/check` has built it, with SLUICE_SHUFFLE set."""

    device: str  # host, simulated or hsa
    test: str
    arguments: Sequence[str] = ()
    environment: Mapping[str, str] = {}
    most_runs: int = 20
    faults: bool = False  # A kernel's fault has to end the program before it prints "returned".


class Wait(NamedTuple):
    """`code` occurs once in that file of plugin/, and is replaced by `without`."""

    name: str
    file: str
    code: str
    without: str = "{}"
    check: Check = Check("host", RANDOM, most_runs=40)


def contract(tests: str) -> Check:
    return Check("simulated", CONTRACT, [f"--gtest_filter={tests}"], {"SLUICE_SUBMIT_THREADS": "2"})


RANDOM_ON_CUDA = Check("simulated", RANDOM, most_runs=40)
# Random programs seldom or never release a mapping that an unordered kernel still uses.
UNORDERED_RELEASE = Check("host", "order/present_data_while_table_changes.c")
STREAM_ORDER = Check("host", "memory/stream_order.c", [], {"SLUICE_REPLAY_HOLD_US": "600000000"})
# Nor do they copy out in a region that has been buffered for a graph.
LATE_DEVIATIONS = Check("host", "replay/late_deviations.c")

HOST_WAITS = [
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
    Wait("edge to a host task", "libomp/host_task.cpp", "(*header.node)->wait_for_predecessors();"),
    Wait("edge from a host task", "tasks/task.cpp", "behind_host_task_ = true;"),
    Wait(
        "hold behind a copy out",
        "tasks/device_task.cpp",
        "|| (outcome.writes_host && reads_host_memory())",
        "",
    ),
    Wait("hold of host code", "tasks/device_task.cpp", "all_must_finish ||", ""),
    Wait("taskwait", "libomp/task_hooks.cpp", "scope->children->wait();"),
    Wait("taskwait depend", "libomp/scheduling.cpp", "waiter.wait_for_predecessors();"),
    Wait("taskgroup", "libomp/task_hooks.cpp", "groups.back()->join.wait();"),
    Wait("barrier", "libomp/team_hooks.cpp", "      join.wait();\n", ""),
    Wait(
        "end of a parallel region",
        "libomp/team_hooks.cpp",
        "wait_for_team(location, *region.joins);",
    ),
    Wait("end of a thread", "libomp/task_context.cpp", "join.wait();"),
    Wait(
        "undeferred task",
        "libomp/scheduling.cpp",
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
        check=UNORDERED_RELEASE,
    ),
    Wait(
        "kernels on loan",
        "mapping/loans.cpp",
        "loan.kernels.add(kernel);",
        check=UNORDERED_RELEASE,
    ),
    Wait("work on the caller", "device/submission.cpp", " && stream_->tail().reached()", ""),
    Wait(
        "reuse of device memory",
        "mapping/copy_plan.cpp",
        "mapping->memory->keep_until(stream.tail());",
    ),
    Wait("reuse of staging memory", "device/submission.cpp", "buffer.keep_until(end);"),
    Wait(
        "memory that is taken in stream order",
        "mapping/data_environment.cpp",
        "!mapping->memory->earlier_use().known_reached()",
        "false",
        check=STREAM_ORDER,
    ),
    Wait(
        "barrier compiled by gcc",
        "libomp/gcc_barriers.cpp",
        "join.wait();",
        check=Check("host", "order/with_gcc_code.c"),
    ),
    Wait("replay: edge into a loop", "replay/replay.h", "buffered_ > 0 &&", "!period_.empty() &&"),
    Wait("replay: edge in a graph", "backend/host/host_queue.cpp", "queue.wait(ends[parent]);"),
    Wait("replay: start of a branch", "backend/host/host_queue.cpp", "queue.wait(start);"),
    Wait("replay: end of a branch", "backend/host/host_queue.cpp", "wait(*end);"),
    Wait(
        "replay: work behind buffered launches",
        "resources/tracked_queue.cpp",
        "end_buffering();\n  if (tail_protected_",
        "if (tail_protected_",
        check=LATE_DEVIATIONS,
    ),
    Wait(
        "replay: edge in a last step",
        "replay/buffered_launches.cpp",
        "queues_[own]->wait(**ends_[launch - node + parent]);",
    ),
    Wait(
        "replay: start of a last step",
        "replay/buffered_launches.cpp",
        "queues_[own]->wait(**step_before[other]);",
    ),
    Wait(
        "replay: earlier work of a branch's queue",
        "replay/buffered_launches.cpp",
        "queues_[0]->wait(**event);",
        check=STREAM_ORDER._replace(
            environment={**STREAM_ORDER.environment, "SLUICE_MAX_QUEUES": "2"}
        ),
    ),
    Wait(
        "replay: edge of a launch that is not buffered after all",
        "device/submission.cpp",
        "skipped_waits_) stream_->wait_for(mark);",
        "skipped_waits_) {}",
    ),
]

ALWAYS = {"SLUICE_RUN_AHEAD": "always"}
BLOCKING = Check("host", RANDOM, ["blocking"], ALWAYS, most_runs=40)


def ahead(test: str, *arguments: str) -> Check:
    return Check("host", f"run_ahead/{test}", arguments, ALWAYS, most_runs=3)


def fault_before(call: str) -> Check:
    return ahead("faults.c", call)._replace(faults=True)


def wait_for_pending(name: str, file: str, check: Check) -> Wait:
    return Wait(f"run-ahead: {name}", file, "run_ahead::wait();", check=check)


RUN_AHEAD_WAITS = [
    Wait(
        "run-ahead: construct that waits",
        "device/run_ahead.cpp",
        "wait();\n    return nullptr;",
        "return nullptr;",
        check=BLOCKING,
    ),
    Wait(
        "run-ahead: other device",
        "device/run_ahead.cpp",
        "wait();\n    turn.stream.reset();",
        "turn.stream.reset();",
        check=BLOCKING,
    ),
    Wait(
        "run-ahead: write to host memory",
        "device/submission.cpp",
        " && !writes_host_ && !device_",
        " && !device_",
        check=ahead("successors.cpp", "host_pointer"),
    ),
    Wait(
        "run-ahead: copy from pinned memory",
        "transfer/copies.cpp",
        "submission.rule_out_running_ahead();",
        check=Check("simulated", "run_ahead/programs_pinned_memory.c", [], ALWAYS, most_runs=3),
    ),
    Wait(
        "run-ahead: clock",
        "runtime/waiting_calls.cpp",
        "or_fatal(run_ahead::wait_to_observe);",
        check=BLOCKING,
    ),
    Wait(
        "run-ahead: device pointer",
        "mapping/data_environment.cpp",
        "submission.rule_out_running_ahead();",
        check=ahead("successors.cpp", "device_pointer"),
    ),
    Wait(
        "run-ahead: stored pointer",
        "runtime/program_memory.cpp",
        "added->second.obstacle.emplace(run_ahead::Reason::host_memory);",
        check=ahead("host_memory.c", "pinned"),
    ),
    Wait(
        "run-ahead: foreign code",
        "runtime/waiting_calls.cpp",
        "return found == nullptr;",
        "return true;",
        check=Check("simulated", "run_ahead/foreign_code.c", most_runs=3),
    ),
    *(
        Wait(
            f"run-ahead: {call}",
            "runtime/waiting_calls.cpp",
            "std::ranges::count(kProcessStarts, name) > 0",
            "false",
            check=fault_before(call),
        )
        for call in ("fork", "system", "exec")
    ),
    Wait(
        "run-ahead: _exit",
        "runtime/waiting_calls.cpp",
        "wait_unless_interrupting(status);",
        check=fault_before("_exit"),
    ),
    wait_for_pending("deferred task", "tasks/device_task.cpp", BLOCKING),
    wait_for_pending("memory routine", "transfer/memory_operation.cpp", BLOCKING),
    wait_for_pending(
        "free", "runtime/program_memory.cpp", ahead("successors.cpp", "reuse_after_free")
    ),
    wait_for_pending(
        "mapped pointer", "api/presence_routines.cpp", ahead("successors.cpp", "mapped_pointer")
    ),
    wait_for_pending(
        "interop object", "device/library_stream.h", ahead("successors.cpp", "interop")
    ),
    Wait(
        "run-ahead: Sluice's own function",
        "api/public_call.h",
        "or_fatal(run_ahead::wait);",
        check=ahead("successors.cpp", "own_function"),
    ),
]

CUDA_WAITS = [
    Wait(
        "cuda: edge between streams",
        "backend/cuda/cuda_queue.cpp",
        "stream_.wait(event.handle());",
        check=RANDOM_ON_CUDA,
    ),
    Wait(
        "cuda: wait for an event",
        "backend/cuda/cuda_event.cpp",
        "!query();) backoff.pause();",
        "false;) {}",
        check=RANDOM_ON_CUDA,
    ),
    *(
        Wait(
            f"cuda: {operation} behind a backlog",
            "backend/cuda/cuda_queue.cpp",
            "flush_backlog();\n      if (unless_gated(",
            "if (unless_gated(",
            check=contract(f"AfterAFlood.{test}*"),
        )
        for operation, test in (
            ("copy", "ACopy"),
            ("fill", "AFill"),
            ("pageable copy", "APageable"),
            ("host function", "AHostFunction"),
        )
    ),
    Wait(
        "cuda: launch behind a backlog",
        "backend/cuda/cuda_queue.cpp",
        " || !stream_.backlog().last().made()",
        "",
        check=contract("AfterAFlood.*AnotherThread*"),
    ),
    Wait(
        "cuda: query of a backlog",
        "backend/cuda/cuda_stream.cpp",
        "if (!backlog_.last().made())",
        "if (false)",
        check=contract("AfterAFlood.TheQueue*"),
    ),
    Wait(
        "cuda: query of a deferred recording",
        "backend/cuda/cuda_event.cpp",
        "if (!recording.made())",
        "if (false)",
        check=contract("AfterAFlood.AnEvent*"),
    ),
    Wait(
        "cuda: edge from a deferred recording",
        "backend/cuda/cuda_queue.cpp",
        "event.recording.flush();",
        check=contract("AfterAFlood.*AnotherThread*"),
    ),
    Wait(
        "cuda: new recording behind the old",
        "backend/cuda/cuda_event.cpp",
        "  recording.flush();",
        "",
        check=contract("AfterAFlood.AnOldRecording*"),
    ),
    Wait(
        "cuda: new recording behind deferred waits",
        "backend/cuda/cuda_event.cpp",
        "if (!wait.made())",
        "if (false)",
        check=contract("AfterAFlood.AWaitKeeps*"),
    ),
    Wait(
        "cuda: edge in a graph",
        "backend/cuda/cuda_graph.cpp",
        "parents.push_back(instances_[parent].handle);",
        check=contract("Graphs.*"),
    ),
    Wait(
        "cuda: gate",
        "backend/cuda/cuda_queue.cpp",
        "stream_.wait_for_value(gates_opened_, ++gates_closed_);",
        "++gates_closed_;",
        check=contract("Gates.HoldWork*"),
    ),
    Wait(
        "cuda: copy beside a gate",
        "backend/cuda/cuda_queue.cpp",
        "unless_gated([&] { stream_.submit(std::move(operation)); })",
        "stream_.submit(std::move(operation)), true",
        check=contract("Gates.HoweverMany*"),
    ),
    Wait(
        "cuda: host function beside a gate",
        "backend/cuda/gate_keeper.cpp",
        "own.synchronize();\n    call->function();",
        "call->function();",
        check=contract("Gates.AHostFunction*"),
    ),
    Wait(
        "cuda: recording beside a gate",
        "backend/cuda/cuda_queue.cpp",
        "stream_.synchronize();\n    event.known_finished",
        "event.known_finished",
        check=contract("Gates.AnEvent*"),
    ),
    Wait(
        "cuda: edge beside a gate",
        "backend/cuda/cuda_queue.cpp",
        "if (!enqueued) event.synchronize();",
        check=contract("Gates.AWait*"),
    ),
    Wait(
        "cuda: the program's own work",
        "backend/cuda/device_wait.cpp",
        "driver().cuMemFree(spare_);",
        check=Check("simulated", "memory/programs_own_work.c"),
    ),
    Wait(
        "cuda: start of the detour",
        "backend/cuda/gate_keeper.cpp",
        "own.synchronize();\n  for (",
        "for (",
        check=contract("Gates.ALaunchStill*"),
    ),
    Wait(
        "cuda: end of the detour",
        "backend/cuda/gate_keeper.cpp",
        "detour_->synchronize();",
        check=contract("Gates.Launches*"),
    ),
]

NO_FREEING = Check("simulated", "memory/polls_free_nothing.c", [], {"SLUICE_MEMORY_CACHE_MIB": "1"})
# Each of these puts a fault back that only the CUDA driver's rules bring out.
CUDA_FIXES = [
    Wait(
        "cuda: one allowance of shared memory",
        "backend/cuda/cuda_stream.cpp",
        "PackedArguments packed(arguments);",
        "PackedArguments packed(arguments); if (shared_bytes > 48 * 1024) "
        "driver().cuFuncSetAttribute(static_cast<CUfunction>(function.handle), "
        "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(shared_bytes));",
        check=Check("simulated", "launch/shared_memory_sizes.c", ["threads"]),
    ),
    Wait(
        "cuda: no freeing while work is in flight",
        "resources/queue_manager.cpp",
        "return is_idle();",
        "return true;",
        check=NO_FREEING,
    ),
    *(
        Wait(
            f"cuda: standstill to {call}",
            "resources/tracked_queue.cpp",
            "standstill_.is_on()",
            "false",
            check=Check(
                "simulated",
                "order/device_wait_beside_new_region.c",
                [call],
                {"SLUICE_MEMORY_CACHE_MIB": "0"},
            ),
        )
        for call in ("free", "reserve")
    ),
    Wait(
        "cuda: no freeing at a release",
        "resources/memory_pool.cpp",
        "or_fatal([this] { pool_->take_back(std::move(used_)); });",
        "or_fatal([this] { pool_->take_back(std::move(used_)); pool_->trim(); });",
        check=NO_FREEING,
    ),
    Wait(
        "cuda: number of channels",
        "backend/cuda/channels.cpp",
        "if (requested > 0)",
        "if (false)",
        check=Check("simulated", "interop/gates.c", [], {"CUDA_DEVICE_MAX_CONNECTIONS": "1"}),
    ),
]

HSA_QUEUE = "backend/hsa/hsa_queue.cpp"
CONTRACT_ON_HSA = Check("hsa", CONTRACT, ["--gtest_filter=-Graphs.*:StoreKernel.*"], most_runs=5)
FOREIGN_PACKETS = Check("hsa", "hsa/foreign_packets.c", most_runs=5)
FULL_RING = Check("hsa", "hsa/full_ring.c", [], {"LIBOMPTARGET_AMDGPU_HSA_QUEUE_SIZE": "64"}, 5)

HSA_WAITS = [
    Wait(f"hsa: {name}", HSA_QUEUE, code, without, CONTRACT_ON_HSA)
    for name, code, without in [
        ("barrier packet", "ring_.wait_for(signals_of_frontier(&ring_));", ""),
        ("barrier bit", "Ring::Start::after_all", "Ring::Start::at_once"),
        ("copy", "awaited = signals_of_frontier(nullptr);", "awaited;"),
        ("copy of ordinary memory", "if (copy.is_pageable) wait_until_finished(frontier_);", ""),
        ("event", "frontier_.insert(frontier_.end(), awaited.begin(), awaited.end());", ""),
        ("host's wait for an event", "wait_until_finished(frontier());", ""),
        ("timed event", "own.is_timed() || is_exposed_", "is_exposed_"),
        ("host call", "frontier_.size() != 1", "frontier_.empty()"),
        ("gate", "frontier_.push_back({gate});", ""),
        ("reuse of signals and arguments", "&& is_done(in_flight_.front().signal)", ""),
    ]
] + [
    Wait("hsa: full ring", "backend/hsa/ring.cpp", "< queue_->size", "!= ~0UL", FULL_RING),
    Wait(
        "hsa: barrier bit of a mark",
        "backend/hsa/ring.cpp",
        "BARRIER_AND, Start::after_all",
        "BARRIER_AND, Start::at_once",
        CONTRACT_ON_HSA,
    ),
    Wait(
        "hsa: edge to foreign packets",
        HSA_QUEUE,
        "is_exposed_ && !signals_of_frontier(&ring_).empty()",
        "false",
        CONTRACT_ON_HSA,
    ),
    Wait(
        "hsa: copy behind foreign packets",
        HSA_QUEUE,
        "is_exposed_ && !std::holds_alternative<Launch>(operation)",
        "false",
        CONTRACT_ON_HSA,
    ),
    Wait(
        "hsa: query behind foreign packets",
        HSA_QUEUE,
        "is_exposed_ && ring_.ends_with_foreign_packet()",
        "false",
        CONTRACT_ON_HSA,
    ),
    Wait(
        "hsa: edge from foreign packets",
        HSA_QUEUE,
        "own.is_timed() || is_exposed_",
        "own.is_timed()",
        FOREIGN_PACKETS,
    ),
]


def configure() -> None:
    # With the originals' times, a file that an earlier run built without a wait would stay so.
    for part in (
        "cli",
        "cmake",
        "device_library",
        "examples",
        "include",
        "plugin",
        "test",
        "tools",
    ):
        shutil.rmtree(WORK / part, ignore_errors=True)
        shutil.copytree(ROOT / part, WORK / part, copy_function=shutil.copy)
    for file in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / file, WORK)
    toolchain = WORK / "build/toolchain"
    if not toolchain.exists():
        toolchain.parent.mkdir(exist_ok=True)
        toolchain.symlink_to(ROOT / "build/toolchain")
    quick = ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-O0 -w"]
    subprocess.run([str(WORK / "tools/setup"), "check", *quick], check=True)


def build_for(check: Check) -> None:
    target = "contract_tests" if check.test == CONTRACT else "sluice"
    command = ["cmake", "--build", str(WORK / "build"), "--target", target]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)


def command_of(check: Check, run: int) -> list[str]:
    test = ROOT / f"build/test/lit/clang19-{check.device}" / check.test
    program = f"{test.parent}/Output/{test.name}.tmp"
    if check.test == CONTRACT:
        return [str(WORK / "build/bin/contract_tests"), f"{program}.image", *check.arguments]
    programs = [run * PROGRAMS_PER_RUN, PROGRAMS_PER_RUN] if check.test == RANDOM else []
    preload = f"LD_PRELOAD={WORK}/build/lib/sluice/libsluice.so"
    return ["env", preload, program, *map(str, programs), *check.arguments]


def failures_of(check: Check, runs: int) -> Iterator[str]:
    build_for(check)
    backend = "cuda" if check.device == "simulated" else check.device
    for run in range(runs):
        environment = {
            **os.environ,
            "LD_LIBRARY_PATH": f"{WORK}/build/lib/sluice:{ROOT}/build/test/simulated_{backend}",
            "OMP_TARGET_OFFLOAD": "mandatory",
            "SLUICE_BACKEND": backend,
            "SLUICE_SHUFFLE": str(run),
            **check.environment,
        }
        command = ["timeout", "-k", "5", "30", *command_of(check, run)]
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=False
        )
        if check.faults:
            if result.returncode == 0 or "returned" in result.stderr:
                yield f"in run {run + 1}: it gets past the fault"
        elif result.returncode != 0:
            said = result.stderr.splitlines() or [
                line for line in result.stdout.splitlines() if line.startswith("[  FAILED  ]")
            ]
            status = "it hangs" if result.returncode == 124 else f"status {result.returncode}"
            yield f"in run {run + 1}: {said[0] if said else status}"


def failure_without(wait: Wait) -> str | None:
    file = WORK / "plugin" / wait.file
    original = file.read_text()
    file.write_text(original.replace(wait.code, wait.without))
    try:
        return next(failures_of(wait.check, wait.check.most_runs), None)
    finally:
        file.write_text(original)


def main() -> int:
    parts = sys.argv[1:] or [""]
    entries = HOST_WAITS + RUN_AHEAD_WAITS + CUDA_WAITS + CUDA_FIXES + HSA_WAITS
    waits = [wait for wait in entries if any(part in wait.name for part in parts)]
    if not waits:
        sys.exit("no entry has such a name")
    for wait in waits:
        if (ROOT / "plugin" / wait.file).read_text().count(wait.code) != 1:
            sys.exit(f"{wait.file} no longer has exactly one {wait.code!r}")
    configure()
    for check in {repr(wait.check): wait.check for wait in waits}.values():
        if failure := next(failures_of(check, 2), None):
            sys.exit(f"{check} fails with every wait in place, {failure}")

    unnoticed = 0
    for wait in waits:
        failure = failure_without(wait)
        unnoticed += failure is None
        print(f"{wait.name}: {failure or 'NOT NOTICED'}", flush=True)
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main())
