#include "cli/report/graph.h"

#include <algorithm>

#include "cli/report/occupancy.h"
#include "cli/report/thread_order.h"
#include "support/error.h"

namespace sluice::report {
namespace {

struct Ordering {
  std::vector<Index> nodes;  // Each after its predecessors, but for edges that close a cycle.
  Index in_a_cycle = kNone;
};

/// Without recursion, since a chain may have a million tasks.
Ordering order_nodes(const std::vector<std::vector<Index>>& predecessors) {
  enum class State : std::uint8_t { unseen, open, placed };
  Ordering ordering;
  std::vector<State> states(predecessors.size());
  std::vector<std::pair<Index, Index>> path;  // Nodes, and how many of their edges are done.
  for (Index root = 0; root < predecessors.size(); ++root) {
    if (states[root] == State::unseen) path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [node, edge] = path.back();
      states[node] = State::open;
      if (edge == predecessors[node].size()) {
        states[node] = State::placed;
        ordering.nodes.push_back(node);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const Index next = predecessors[node][edge];
      if (states[next] == State::open) ordering.in_a_cycle = next;
      if (states[next] == State::unseen) path.emplace_back(next, 0);
    }
  }
  return ordering;
}

void add_slice(Task& task, Index at, const Slice& slice) {
  if (slice.kind == Kind::construct) {
    // Only one construct's data is looked at, so a second one makes it unknown.
    task.has_unknown_data |= task.construct != kNone || slice.hidden_data || slice.data.count == 0;
    task.construct = at;
  }
  const bool is_met_here = slice.kind == Kind::construct || slice.kind == Kind::wait;
  if (slice.kind == Kind::create || (is_met_here && task.creation == kNone)) {
    task.creation = at;
  }
  if (task.name.empty() || slice.kind == Kind::construct) {
    task.name = slice.name;
  }
  if (slice.place != kUnknownPlace &&
      (task.place == kUnknownPlace || slice.kind == Kind::construct)) {
    task.place = slice.place;
  }
  if (slice.is_device_work()) task.work.push_back(at);
  task.is_region |= slice.kind == Kind::kernel;
  task.is_foreign |= slice.kind == Kind::foreign;
  task.done = std::max(task.done, slice.end);
}

}  // namespace

Graph::Graph(const Trace& trace) {
  gather_tasks(trace);
  resolve_dependences(trace);
  ThreadOrder order = follow_threads(trace, *this);
  waits_ = std::move(order.waits);
  find_critical_path(order.predecessors);
}

Index Graph::task_numbered(TaskNumber number) const {
  const auto found = task_numbered_.find(number);
  return found == task_numbered_.end() ? kNone : found->second;
}

void Graph::gather_tasks(const Trace& trace) {
  task_of_slice_.assign(trace.slices.size(), kNone);
  for (Index at = 0; at < trace.slices.size(); ++at) {
    const Slice& slice = trace.slices[at];
    if (slice.task == 0) continue;
    const auto [entry, is_new] =
        task_numbered_.try_emplace(slice.task, static_cast<Index>(tasks_.size()));
    if (is_new) {
      tasks_.emplace_back().number = slice.task;
      tasks_.back().done = slice.end;
    }
    task_of_slice_[at] = entry->second;
    add_slice(tasks_[entry->second], at, slice);
  }
  for (Task& task : tasks_) {
    CoveredTime busy;
    for (const Index at : task.work) busy.add(trace.slices[at].begin, trace.slices[at].end);
    task.busy = busy.total();
    task.has_unknown_data |= task.construct == kNone;
  }
  for (const Slice& slice : trace.unfinished) {
    if (const Index task = task_numbered(slice.task); task != kNone) tasks_[task].done = trace.end;
  }
}

void Graph::resolve_dependences(const Trace& trace) {
  std::vector<std::vector<Index>> predecessors(tasks_.size());
  for (Index at = 0; at < trace.slices.size(); ++at) {
    if (task_of(at) == kNone) continue;
    for (const TaskNumber number : trace.after(trace.slices[at])) {
      // A trace that is cut off may lack the task.
      const Index predecessor = task_numbered(number);
      if (predecessor != kNone) predecessors[task_of(at)].push_back(predecessor);
    }
  }
  Ordering ordering = order_nodes(predecessors);
  if (ordering.in_a_cycle != kNone) {
    throw Error("it is damaged: task ", tasks_[ordering.in_a_cycle].number,
                " is in a cycle of dependences");
  }
  in_order_ = std::move(ordering.nodes);
  for (const Index at : in_order_) {
    Task& task = tasks_[at];
    task.after = std::move(predecessors[at]);
    for (const Index before : task.after) task.done = std::max(task.done, tasks_[before].done);
  }
}

void Graph::find_critical_path(const std::vector<std::vector<Index>>& predecessors) {
  std::vector<Microseconds> length(predecessors.size());
  std::vector<Index> previous(predecessors.size(), kNone);
  Index last = kNone;
  for (const Index node : order_nodes(predecessors).nodes) {
    Microseconds longest = 0;
    for (const Index before : predecessors[node]) {
      if (length[before] <= longest) continue;
      longest = length[before];
      previous[node] = before;
    }
    length[node] = longest + (node < tasks_.size() ? tasks_[node].busy : 0);
    if (length[node] <= critical_time_) continue;
    critical_time_ = length[node];
    last = node;
  }
  for (Index node = last; node != kNone; node = previous[node]) {
    if (node < tasks_.size() && tasks_[node].busy > 0) critical_path_.push_back(node);
  }
  std::reverse(critical_path_.begin(), critical_path_.end());
}

}  // namespace sluice::report
