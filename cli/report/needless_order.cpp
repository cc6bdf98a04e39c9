// Finds work that the program put in order although it shares no data: by a dependence, by a join,
// or by leaving out nowait.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "cli/report/findings.h"
#include "cli/report/independence.h"

namespace sluice::report {
namespace {

/// A join that ends later than this after its device work was also waiting for something else.
constexpr Microseconds kLongestWakeUp = 2000;

/// The predecessor that finished last, if the task was waiting for it.
Index holder_of(const Run& run, const Task& task) {
  if (task.creation == kNone || task.work.empty() || task.after.empty()) return kNone;
  const Index last = *std::max_element(task.after.begin(), task.after.end(), [&](Index a, Index b) {
    return run.task(a).done < run.task(b).done;
  });
  return run.task(last).done > run.slice(task.creation).begin ? last : kNone;
}

/// For how long `holder` kept a task from starting, beyond the predecessors that it may need.
Microseconds delay_of(const Run& run, Index index, Index holder) {
  const Task& task = run.task(index);
  Microseconds ready = run.slice(task.creation).begin;
  for (const Index before : task.after) {
    if (run.task(before).done > ready && !TaskGroup(run, before).is_independent_of(index)) {
      ready = run.task(before).done;
    }
  }
  return run.task(holder).done - ready;
}

void find_dependences(const Run& run, Findings& findings) {
  const std::size_t count = run.graph.tasks().size();
  std::vector<Index> needless_holder(count, kNone);
  std::vector<std::vector<Index>> held_by(count);
  for (Index task = 0; task < count; ++task) {
    const Index holder = holder_of(run, run.task(task));
    if (holder == kNone || !TaskGroup(run, holder).is_independent_of(task)) continue;
    needless_holder[task] = holder;
    held_by[holder].push_back(task);
  }
  const std::vector<Microseconds> held_alone = run.time_alone(needless_holder, count);

  std::unordered_map<Index, Stages> ending_in;
  for (const Index holder : run.graph.in_order()) {
    auto earlier = ending_in.extract(holder);
    const std::vector<Index>& held = held_by[holder];
    if (held.empty()) continue;
    Stages stages = earlier ? std::move(earlier.mapped()) : Stages(run);
    if (!earlier) stages.add(holder, run.task_alone[holder]);
    Microseconds delay = run.trace.duration();
    for (const Index task : held) {
      delay =
          std::min(delay, stages.tasks().is_independent_of(task) ? delay_of(run, task, holder) : 0);
    }
    if (delay <= 0) continue;
    const Microseconds loss = std::min(delay, stages.add(held, held_alone[holder]));
    if (held.size() == 1) ending_in.emplace(held[0], std::move(stages));
    if (loss <= 0) continue;
    const Finding* last = nullptr;
    for (const Index task : held) {
      Finding& finding =
          findings.at(Cause::needless_dependence, run.task(task).place, run.task(holder).place);
      finding.add_occurrence(loss / static_cast<double>(held.size()));
      finding.highlight(run.task(task));
      if (std::exchange(last, &finding) != &finding) finding.highlight(run.task(holder));
    }
  }
}

/// The tasks that the thread made straight after a join, up to the first that may need the join.
std::vector<Index> independent_followers(const Run& run, const Wait& wait) {
  const Slice& join = run.slice(wait.slice);
  if (join.name != "taskwait" && join.name != "taskgroup") return {};
  TaskGroup awaited(run);
  Microseconds done = run.trace.begin;
  for (const Index task : wait.tasks) {
    awaited.add(task);
    done = std::max(done, run.task(task).done);
  }
  if (join.end - done > kLongestWakeUp) return {};

  std::vector<Index> followers;
  const std::vector<Index>& steps = run.steps[join.track];

  for (auto step = std::upper_bound(steps.begin(), steps.end(), wait.slice); step != steps.end();
       ++step) {
    const Slice& slice = run.slice(*step);
    const Index task = run.task_created_in(*step);
    if (task == kNone || !awaited.is_prompt(wait.slice, *step) ||
        !awaited.is_independent_of(task) || (slice.is_blocking() && !run.task(task).is_region)) {
      break;
    }
    followers.push_back(task);
    if (slice.is_blocking()) break;
  }
  return followers;
}

void find_joins(const Run& run, Findings& findings) {
  const std::vector<Wait>& waits = run.graph.waits();
  std::vector<std::vector<Index>> followers(waits.size());
  std::vector<Index> awaited_by(run.graph.tasks().size(), kNone);
  std::vector<Index> follows(run.graph.tasks().size(), kNone);
  for (Index at = 0; at < waits.size(); ++at) {
    followers[at] = independent_followers(run, waits[at]);
    if (followers[at].empty()) continue;
    for (const Index task : waits[at].tasks) awaited_by[task] = at;
    for (const Index task : followers[at]) follows[task] = at;
  }
  const std::vector<Microseconds> awaited_alone = run.time_alone(awaited_by, waits.size());
  const std::vector<Microseconds> followers_alone = run.time_alone(follows, waits.size());

  std::unordered_map<Index, Stages> ending_after;
  for (Index at = 0; at < waits.size(); ++at) {
    if (followers[at].empty()) continue;
    const std::vector<Index>& awaited = waits[at].tasks;
    const Index previous = follows[awaited[0]];
    const bool continues = previous != kNone && followers[previous].size() == awaited.size();
    auto earlier = ending_after.extract(continues ? previous : kNone);
    Stages stages = earlier ? std::move(earlier.mapped()) : Stages(run);
    if (!earlier) stages.add(awaited, awaited_alone[at]);
    if (!std::all_of(followers[at].begin(), followers[at].end(),
                     [&](Index task) { return stages.tasks().is_independent_of(task); })) {
      continue;
    }
    const Slice& join = run.slice(waits[at].slice);
    const Microseconds loss =
        std::min(join.duration(), stages.add(followers[at], followers_alone[at]));
    ending_after.emplace(at, std::move(stages));
    if (loss <= 0) continue;

    const Index next_place = run.task(followers[at][0]).place;
    const bool has_line = join.place != kUnknownPlace;
    Finding& finding =
        findings.at(join.name == "taskwait" ? Cause::needless_taskwait : Cause::needless_taskgroup,
                    has_line ? join.place : next_place, next_place, !has_line);
    finding.add_occurrence(loss);
    finding.slices.push_back(waits[at].slice);
    for (const Index task : awaited) finding.highlight(run.task(task));
    for (const Index task : followers[at]) finding.highlight(run.task(task));
  }
}

/// The lines whose blocking regions already get their overlap from threads: several threads ran
/// them, or one did while another thread was in a blocking region.
std::vector<bool> find_threaded_lines(const Run& run) {
  std::vector<bool> is_threaded(run.trace.places.size());
  std::vector<Index> first_thread(run.trace.places.size(), kNone);
  const Slice* ends_last = nullptr;
  for (Index at = 0; at < run.trace.slices.size(); ++at) {
    const Slice& slice = run.slice(at);
    const Index task = run.task_created_in(at);
    if (task == kNone || !slice.is_blocking() || !run.task(task).is_region) continue;
    if (first_thread[slice.place] == kNone) first_thread[slice.place] = slice.track;
    if (first_thread[slice.place] != slice.track) is_threaded[slice.place] = true;
    if (ends_last != nullptr && ends_last->end > slice.begin && ends_last->track != slice.track) {
      is_threaded[slice.place] = is_threaded[ends_last->place] = true;
    }
    if (ends_last == nullptr || slice.end > ends_last->end) ends_last = &slice;
  }
  return is_threaded;
}

/// Such a region leaves no room for another beside it.
bool fills_device(const Run& run, Index task) {
  return std::ranges::any_of(run.task(task).work, [&](Index at) {
    if (run.slice(at).launch == kNone) return false;
    const trace::LaunchFacts& launch = run.trace.launches[run.slice(at).launch];
    return launch.resident_threads > 0 && launch.all_threads() > launch.resident_threads / 2.0;
  });
}

void find_blocking_constructs(const Run& run, Findings& findings) {
  const std::vector<bool> is_threaded = find_threaded_lines(run);
  for (const std::vector<Index>& steps : run.steps) {
    std::optional<Stages> earlier;
    for (std::size_t at = 0; at + 1 < steps.size(); ++at) {
      std::optional<Stages> stages = std::exchange(earlier, std::nullopt);
      const Slice& blocking = run.slice(steps[at]);
      const Index task = run.task_created_in(steps[at]);
      const Index next = run.task_created_in(steps[at + 1]);
      if (!blocking.is_blocking() || task == kNone || next == kNone) continue;
      const bool is_copy = blocking.name.starts_with("omp_target_memcpy");
      const Index next_place = run.task(next).place;
      if (!run.task(next).is_region || !(is_copy || run.task(task).is_region) ||
          is_threaded[is_copy ? next_place : blocking.place] ||
          (!is_copy && fills_device(run, task) && fills_device(run, next))) {
        continue;
      }
      if (!stages) stages.emplace(run).add(task, run.task_alone[task]);
      if (!stages->tasks().is_prompt(steps[at], steps[at + 1]) ||
          !stages->tasks().is_independent_of(next)) {
        continue;
      }
      const Microseconds loss = stages->add(next, run.task_alone[next]);
      earlier = std::move(stages);
      if (loss <= 0) continue;
      Finding& finding =
          is_copy ? findings.at(Cause::blocking_copy, next_place, next_place, true)
                  : findings.at(Cause::region_without_nowait, run.task(task).place, next_place);
      finding.add_occurrence(loss);
      finding.slices.push_back(steps[at]);
      finding.highlight(run.task(task));
      finding.highlight(run.task(next));
    }
  }
}

}  // namespace

void find_needless_order(const Run& run, Findings& findings) {
  find_blocking_constructs(run, findings);
  if (run.trace.slow_path_reason) return;  // Its trace lacks dependences and waits.
  find_dependences(run, findings);
  find_joins(run, findings);
}

}  // namespace sluice::report
