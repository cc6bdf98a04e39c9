#include "cli/report/advice.h"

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
  advice.title.append(finding.precedes_place ? " before " : " at ").append(places[finding.place]);
  advice.loss = "about " + time_text(finding.loss) + ", " +
                percent_text(finding.loss, trace.duration()) + " of the run";
  return advice;
}

}  // namespace sluice::report
