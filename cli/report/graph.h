#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cli/report/trace.h"

namespace sluice::report {

/// What the slices with one task number say together.
struct Task {
  TaskNumber number = 0;
  std::string_view name;
  Index place = kUnknownPlace;
  Index creation = kNone;   // The slice in which a thread met it.
  Index construct = kNone;  // The slice that mapped and enqueued it.
  std::vector<Index> work;  // Its slices of device work, in order of time.
  std::vector<Index> after;

  Microseconds busy = 0;  // For how long some of its work ran.
  Microseconds done = 0;
  bool is_region = false;
  bool is_foreign = false;
  bool has_unknown_data = false;
};

/// A thread's wait, and the tasks that it is taken to have waited for.
struct Wait {
  Index slice;
  std::vector<Index> tasks;
};

/// The tasks, and the order that the program asked for: its dependences, and each thread's waits
/// and blocking constructs.
class Graph {
 public:
  /// Throws an `Error` if the dependences form a cycle.
  explicit Graph(const Trace& trace);

  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }

  /// These give `kNone` where there is no such task.
  [[nodiscard]] Index task_numbered(TaskNumber number) const;
  [[nodiscard]] Index task_of(Index slice) const { return task_of_slice_[slice]; }
  [[nodiscard]] std::span<const Index> task_of_each_slice() const { return task_of_slice_; }

  /// All tasks, each after those that it depends on.
  [[nodiscard]] std::span<const Index> in_order() const { return in_order_; }

  /// The `wait` slices that had anything to wait for, in the order of their ends.
  [[nodiscard]] const std::vector<Wait>& waits() const { return waits_; }

  /// The chain of tasks with the most device time, from first to last.
  [[nodiscard]] std::span<const Index> critical_path() const { return critical_path_; }
  [[nodiscard]] Microseconds critical_time() const { return critical_time_; }

 private:
  void gather_tasks(const Trace& trace);
  void resolve_dependences(const Trace& trace);
  void find_critical_path(const std::vector<std::vector<Index>>& predecessors);

  std::vector<Task> tasks_;
  std::unordered_map<TaskNumber, Index> task_numbered_;
  std::vector<Index> task_of_slice_;
  std::vector<Index> in_order_;
  std::vector<Wait> waits_;
  std::vector<Index> critical_path_;
  Microseconds critical_time_ = 0;
};

}  // namespace sluice::report
