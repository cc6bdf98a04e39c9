#include "cli/report/advice.h"

#include <algorithm>
#include <array>

#include "support/text.h"
#include "support/wording.h"

namespace sluice::report {
namespace {

constexpr std::size_t kMostVariablesNamed = 4;

std::string variables_of(const Finding& finding) {
  if (finding.variables.empty()) return "the same data";
  std::string text;
  for (std::size_t at = 0; at < finding.variables.size(); ++at) {
    if (at == kMostVariablesNamed) return text + " and others";
    text.append(at == 0 ? "'" : ", '").append(finding.variables[at]).append("'");
  }
  return text;
}

std::string copies_of(const Finding& finding) {
  return std::to_string(finding.times) + (finding.times == 1 ? " copy of " : " copies of ") +
         variables_of(finding) + " (" + bytes_text(finding.bytes) + ")";
}

struct Obstacle {
  std::string_view key;
  std::string_view why;
  std::string_view remedy;
};

constexpr std::string_view kLargerRegions =
    "Merge neighbouring regions, so that each has more work.";

// Both follow "because".
constexpr auto kObstaclesToRunAhead = std::to_array<Obstacle>({
    {"results", "it copies a result to the host, or its kernel can write host memory",
     "Keep the result on the device, with target data around the loop, and fetch it with target "
     "update "
     "only in the steps that need it."},
    {"large_data", "it maps or unmaps large data, or hands out an address",
     "Map the data once, with target data around the loop."},
    {"option", "SLUICE_RUN_AHEAD=never, SLUICE_ORDERING=strict or SLUICE_SYNC is set",
     "Unset that variable."},
    {"device", "this device's kernels can use any host memory",
     "Set SLUICE_RUN_AHEAD=always, if no kernel reaches host memory through a stored pointer."},
    {"foreign_code", "the program has foreign code",
     "Set SLUICE_RUN_AHEAD=always, if no CUDA or MPI code uses a device address that it has kept "
     "from an earlier step."},
    {"tool", "an OMPT tool is on", "Run the program without the tool."},
    {"slow_path", "target tasks were left to libomp", "Start the program with `sluice run`."},
    {"team", "its thread was in a parallel region",
     "Start the regions outside the parallel region, or give them nowait and depend clauses."},
    {"other_thread", "another thread had started or offloaded lately",
     "Start the regions from one thread, or give them nowait and depend clauses."},
    {"printing", "the device code can print", "Take printf and assert out of the device code."},
    {"host_memory", "the program had pinned or managed memory",
     "Free that memory while it is not needed, or give the regions nowait and depend clauses."},
    {"library_stream", "the program had an interop object or a call queue",
     "Give the regions nowait and depend clauses."},
    {"held_task", "a deferred task was waiting for host memory or host code", kLargerRegions},
    {"exiting", "the process was exiting", kLargerRegions},
});

constexpr auto kObstaclesToReplay = std::to_array<Obstacle>({
    {"option", "SLUICE_REPLAY=0 is set", "Unset that variable."},
    {"events", "the trace timed kernels with events",
     "Trace with CUPTI to see the untraced run, in which they may be replayed."},
    {"construct", "the loop waits for the device too often, at ",
     "Make that construct rarer, for example by testing for convergence only in every 100th step."},
    {"call", "the loop reads a clock, or makes another call that waits, too often",
     "Time the whole loop, and not each of its steps."},
    {"no_pattern", "no sequence of up to 64 launches repeats without a copy among them",
     kLargerRegions},
});

Advice explain_tiny_regions(const Finding& finding, const std::string& other) {
  const bool waits = finding.cause == Cause::tiny_regions_that_wait;
  const auto known = waits ? std::span<const Obstacle>(kObstaclesToRunAhead) : kObstaclesToReplay;
  const auto [key, detail] = finding.reason;
  const auto found = std::ranges::find(known, key, &Obstacle::key);
  const Obstacle obstacle = found != known.end() ? *found : Obstacle{key, key, kLargerRegions};
  return {
      waits ? "Tiny regions that wait" : "Tiny regions that are not replayed", "",
      concat(
          finding.times, " blocking regions",
          finding.lines > 1 ? " at this and " + count_text(finding.lines - 1, "other line") : "",
          " ran for ", time_text(finding.work / static_cast<double>(finding.times)),
          " on average. ",
          waits ? "Each waited for the device, because " : "Each was launched by itself, because ",
          detail.empty() ? obstacle.why : detail, key == "construct" ? other : "", '.'),
      std::string(obstacle.remedy)};
}

Advice explain_few_threads(const Finding& finding) {
  const trace::LaunchFacts& launch = finding.launch;
  const char* remedy = "Take out num_teams, or raise it.";
  if (launch.iterations == 0) {
    remedy =
        "Share its loop out with `teams distribute parallel for`, and leave num_teams to Sluice.";
  } else if (static_cast<double>(launch.iterations) <= launch.all_threads()) {
    remedy =
        "Give it more iterations, by collapsing its loop with an inner one, or run several such "
        "regions at once with nowait.";
  }
  return {"Too few threads", "",
          concat("It ran ", times_text(finding.times), ", with ", count_text(launch.teams, "team"),
                 " of ", count_text(launch.threads, "thread"),
                 launch.iterations > 0 ? " for " + count_text(launch.iterations, "iteration") : "",
                 ". The GPU has room for ", launch.resident_threads, " of its threads."),
          remedy};
}

/// Without the place and the loss, which all causes give alike.
Advice explain(const Finding& finding, const Trace& trace, const std::string& other) {
  const std::string times = times_text(finding.times);
  switch (finding.cause) {
    case Cause::needless_dependence:
      return {
          "Needless dependence", "",
          "It waited " + times + " for the task at " + other + ", with which it shares no data.",
          "Name in the depend clauses only the data that each task uses."};
    case Cause::needless_taskwait:
    case Cause::needless_taskgroup:
      return {finding.cause == Cause::needless_taskwait ? "Needless taskwait"
                                                        : "Needless wait for the taskgroup",
              "",
              "The task at " + other +
                  " shares no data with the work waited for, but was held up " + times + ".",
              "Move the wait down to where the results are used, or order the tasks with depend."};
    case Cause::region_without_nowait:
      return {
          "Region without nowait", "",
          "The region at " + other + " shares no data with it, but waited for it " + times + ".",
          "Add nowait, and a taskwait or depend clause where its results are used."};
    case Cause::mapped_again:
      return {"Data mapped again on every iteration", "",
              copies_of(finding) +
                  " repeated an earlier one, too soon for the host to have used all of the data.",
              "Map the data once, with target data around the loop, and copy only what changes "
              "with target update."};
    case Cause::pageable_memory:
      return {"Pageable memory", "",
              copies_of(finding) +
                  " went through a staging buffer. The first two at each address are not counted.",
              "Allocate the data with llvm_omp_target_alloc_host, or pin it once with "
              "llvm_omp_target_lock_mem."};
    case Cause::blocking_call:
      return {"Call that held the host after the interop construct", "",
              "It kept its thread " + times + " from starting the work at " + other +
                  ", which does not depend on it.",
              "Make the call on a Sluice queue (<sluice/linalg.h>), or in a function given to "
              "sluice_enqueue_blocking_function."};
    case Cause::blocking_copy:
      return {"Blocking omp_target_memcpy", "",
              "That region does not use the copied memory, but waited for the copy " + times + ".",
              "Use omp_target_memcpy_async, or start the region first, with nowait."};
    case Cause::queues_busy: {
      const Device& device = trace.devices[finding.device];
      return {
          "All queues busy", "",
          count_text(finding.times, "ready task") +
              " sat behind unrelated work, because SLUICE_MAX_QUEUES allowed only " +
              count_text(device.max_queues, "queue") + ".",
          "Unset SLUICE_MAX_QUEUES, for a limit of " + std::to_string(device.default_queues) + "."};
    }
    case Cause::host_work:
      return {"Host work", "",
              concat("No device was busy while the host worked, ", times, ", for ",
                     time_text(finding.loss / static_cast<double>(finding.times)),
                     finding.times > 1 ? " on average." : "."),
              "Move that work into a target region, do it less often, or let it overlap: start a "
              "region that it does not need before it, with nowait."};
    case Cause::tiny_regions_that_wait:
    case Cause::tiny_regions_not_replayed:
      return explain_tiny_regions(finding, other);
    case Cause::slow_reduction:
      return {
          "Slow reduction", "",
          concat("It ran ", times, ", with up to ",
                 count_text(finding.launch.iterations, "iteration"),
                 ". LLVM's device library reduces across each team after every chunk of the loop."),
          "Build with the options from `sluice flags`. Sluice's device library reduces once."};
    case Cause::few_threads:
      return explain_few_threads(finding);
    case Cause::slow_path:
      break;
  }
  return {"Slow path", "",
          "libomp scheduled " + count_text(finding.times, "nowait region") +
              ", from this one on. The reason: " +
              std::string(trace.slow_path_reason.value_or("")) + ".",
          "Start the program with `sluice run`, or link it with Sluice ahead of libomp, and leave "
          "SLUICE_SCHEDULER unset. If the reason names a module that gcc compiled, build that with "
          "clang."};
}

}  // namespace

Advice advise(const Finding& finding, const Trace& trace, std::span<const std::string> places) {
  Advice advice = explain(finding, trace, places[finding.other_place]);
  if (finding.cause == Cause::host_work) {
    advice.title +=
        concat(" between ", places[finding.place], " and ", places[finding.other_place]);
  } else {
    advice.title.append(finding.precedes_place ? " before " : " at ").append(places[finding.place]);
  }
  advice.loss = "about " + time_text(finding.loss) + ", " +
                percent_text(finding.loss, trace.duration()) + " of the run";
  return advice;
}

}  // namespace sluice::report
