// Finds time that was lost to how Sluice ran, and not to the program's text.
#include <algorithm>
#include <utility>

#include "cli/report/findings.h"

namespace sluice::report {
namespace {

/// A device that idles for longer before a task is taken to be waiting for the program.
constexpr Microseconds kLongestHandOver = 200;

void find_too_few_queues(const Run& run, Index device, const Queueing& queueing,
                         Findings& findings) {
  const Device& limits = run.trace.devices[device];
  if (queueing.tasks.empty() || limits.max_queues == 0) return;
  if (limits.max_queues >= limits.default_queues) return;
  std::vector<Microseconds> work_by_place(run.trace.places.size());
  Microseconds work = 0;
  for (const Index task : queueing.tasks) {
    work_by_place[run.task(task).place] += run.task(task).busy;
    work += run.task(task).busy;
  }
  const auto worst = std::max_element(work_by_place.begin(), work_by_place.end());
  Finding& finding =
      findings.at(Cause::queues_busy, static_cast<Index>(worst - work_by_place.begin()));
  finding.device = device;
  finding.times += queueing.tasks.size();
  // Their work, spread over the queues, would have been done while they waited. Devices wait side
  // by side, so their losses do not add up.
  const Microseconds spread = work / static_cast<double>(limits.max_queues);
  finding.loss = std::max(finding.loss, std::min(queueing.waited, spread));
  for (const Index task : queueing.tasks) finding.highlight(run.task(task));
}

void find_slow_path(const Run& run, Findings& findings) {
  Finding* finding = nullptr;
  std::vector<bool> is_deferred(run.graph.tasks().size());
  for (Index at = 0; at < run.trace.slices.size(); ++at) {
    const Index task = run.graph.task_of(at);
    if (task == kNone || !run.slice(at).nowait || run.slice(at).kind != Kind::construct) continue;
    is_deferred[task] = true;
    if (!run.task(task).is_region) continue;
    if (finding == nullptr) finding = &findings.at(Cause::slow_path, run.task(task).place);
    ++finding->times;
    finding->highlight(run.task(task));
  }
  if (finding == nullptr) return;

  std::optional<Microseconds> busy_until;
  for (Index at = 0; at < run.trace.slices.size(); ++at) {
    const Slice& slice = run.slice(at);
    if (!slice.is_device_work()) continue;
    const Index task = run.graph.task_of(at);
    if (busy_until && task != kNone && is_deferred[task] && run.task(task).work[0] == at) {
      finding->loss += std::clamp(slice.begin - *busy_until, 0.0, kLongestHandOver);
    }
    busy_until = std::max(slice.end, busy_until.value_or(slice.end));
  }
}

}  // namespace

std::vector<Queueing> find_queueing(const Run& run) {
  std::vector<Queueing> devices(run.trace.devices.size());
  std::vector<std::multimap<Microseconds, Microseconds>> waits(devices.size());
  std::vector<Index> last_on_queue(run.trace.tracks.size(), kNone);
  for (Index at = 0; at < run.trace.slices.size(); ++at) {
    const Slice& slice = run.slice(at);
    if (!slice.is_device_work()) continue;
    const Index ahead = std::exchange(last_on_queue[slice.track], at);
    const Index index = run.graph.task_of(at);
    if (index == kNone || ahead == kNone) continue;
    const Task& task = run.task(index);
    if (task.work[0] != at || task.construct == kNone) continue;
    const Slice& construct = run.slice(task.construct);
    if (!construct.shared_queue) continue;
    Microseconds ready = construct.nowait ? construct.end : construct.begin;
    for (const Index before : task.after) ready = std::max(ready, run.task(before).done);
    // A predecessor is done by then, so what is still ahead is unrelated.
    if (run.slice(ahead).end <= ready) continue;
    const Index device = run.trace.device_of(slice);
    devices[device].tasks.push_back(index);
    waits[device].emplace(ready, run.slice(ahead).end);
  }
  for (std::size_t device = 0; device < devices.size(); ++device) {
    CoveredTime waited;
    for (const auto& [begin, end] : waits[device]) waited.add(begin, end);
    devices[device].waited = waited.total();
  }
  return devices;
}

void find_runtime_limits(const Run& run, std::span<const Queueing> queueing, Findings& findings) {
  for (Index device = 0; device < queueing.size(); ++device) {
    find_too_few_queues(run, device, queueing[device], findings);
  }
  if (run.trace.slow_path_reason) find_slow_path(run, findings);
}

}  // namespace sluice::report
