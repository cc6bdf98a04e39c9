#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>

#include "support/address.h"
#include "tasks/task.h"

namespace sluice {

/// One item of a depend clause, laid out as compilers pass it to libomp.
struct Dependence {
  enum class Type : std::uint8_t {
    in = 0x1,
    out = 0x3,  // And inout.
    mutexinoutset = 0x4,
    inoutset = 0x8,
    all_memory = 0x80,
  };

  Address address = 0;
  std::size_t bytes = 0;
  Type type = Type::out;
};

using Dependences = std::span<const Dependence>;

/// The dependences among the children of one task. Only that task uses it.
class DependenceTable {
 public:
  /// Gives the task its predecessors, and records it for its later siblings.
  void add(const std::shared_ptr<Task>& task, Dependences dependences);

  /// Gives predecessors to a task that ends before any later sibling is created.
  void find_predecessors(Task& task, Dependences dependences) const;

  /// For when the parent waits for some children, which breaks any loop that they are in.
  void note_wait();

  /// For when every child is complete.
  void clear();

 private:
  /// Tasks of one set type do not order each other; all of them follow the tasks before.
  struct History {
    /// The tasks that a new one of that type has to follow.
    [[nodiscard]] const Task::List& conflicts_with(Dependence::Type next) const;
    void record(const std::shared_ptr<Task>& task, Dependence::Type next);

    Dependence::Type type = Dependence::Type::out;
    Task::List latest;
    Task::List before;
  };

  void start_order(SiblingOrder& order, Dependences dependences);
  void drop_complete();

  std::unordered_map<Address, History> histories_;
  std::shared_ptr<Task> last_all_memory_;  // Precedes everything in histories_.
  std::size_t drop_at_ = 0;
  std::uint64_t last_serial_ = 0;
  std::uint64_t since_join_ = 0;  // A bit for each task within the window of a SiblingOrder.
};

}  // namespace sluice
