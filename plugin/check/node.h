#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "check/check.h"
#include "check/past.h"
#include "support/address.h"
#include "support/lifetime.h"

namespace sluice::check {

/// An item of a depend clause.
struct Clause {
  enum class Type { in, out, set };

  Address address;
  Type type;

  bool operator==(const Clause&) const = default;
};

/// How a task or a construct came about. A task is known by the tick at which it was made.
struct Origin {
  Tick made = 0;
  Tick parent = 0;
  Tick initial_task = 0;     // Each thread that the program starts itself has one of its own.
  bool is_deferred = false;  // It is, or lies in, an explicit task.
  std::vector<Clause> clauses = {};
};

/// A task as the check knows it. It follows the order that OpenMP promises, and not the one in
/// which things happen to run. Thread safe: the lock of the History guards all its fields.
class Node {
 public:
  enum class Code {
    host,
    device,   // It only enqueues work.
    unknown,  // It is host code, unless it comes to a construct.
  };

  /// The calling thread's current task. Only while the check is on.
  static Node& current();
  /// A child of that task. Null unless the check is on.
  static std::shared_ptr<Node> if_checked() { return is_on() ? current().make_child() : nullptr; }

  /// Says that only its clones run. It is kept for good, since nothing tells when the last has
  /// begun.
  static std::shared_ptr<Node>* keep_as_pattern(std::shared_ptr<Node> node);
  [[nodiscard]] std::shared_ptr<Node> clone() const;
  /// Says that it is an explicit task, and gives the joins that wait for it. Either may be null.
  void defer(Past* taskgroup, Past* barrier);
  void set_clauses(std::vector<Clause> clauses);
  /// Leaves its constructs out, since libomp orders them in ways that Sluice does not see.
  void leave_unchecked();
  void follow(const std::shared_ptr<Node>& predecessor);

  /// Its predecessors have ended. An untied task may begin several times.
  void begin(Code code);
  void end();

  /// It comes to a barrier, or to the end of a parallel region.
  void arrive_at(Past& join);
  /// It fulfils the event of that task.
  void arrive_at(Node& detached) { arrive_at(detached.past_); }
  /// It has waited for all that has arrived there.
  void pass(const Past& join);
  void pass_taskwait() { pass(*children_); }
  /// It has waited for that task, or for the predecessors of one that never begins.
  void pass(Node& task);

  /// It is an interop construct. Sluice cannot see how the program orders its streams, or waits for
  /// them, so each such construct counts as following all earlier ones.
  void meet_foreign_work();
  /// It has waited for an interop object, a call queue or an event.
  void pass_foreign_work();

 private:
  friend class History;
  friend class Running;

  std::shared_ptr<Node> make_child();
  void follow_predecessors();

  static inline thread_local constinit Node* running = nullptr;

  Origin origin_;
  Past past_;
  std::vector<std::shared_ptr<Node>> predecessors_;
  std::shared_ptr<Past> children_ = std::make_shared<Past>();  // What its taskwait waits for.
  std::shared_ptr<Past> siblings_;
  Past* taskgroup_ = nullptr;
  Past* barrier_ = nullptr;
  std::vector<Clause> awaited_;  // Of its last wait for dependences, which may be a construct's.
  std::vector<Tick> suspended_;  // The constructs whose watches it has suspended.
  Code code_ = Code::device;
  bool is_explicit_ = false;
  bool is_alive_ = false;
  bool is_checked_ = true;
};

/// Makes a node the calling thread's current task, unless it is null.
class Running : Immovable {
 public:
  explicit Running(Node* node) : node_(node) {
    if (node_ != nullptr) outer_ = std::exchange(Node::running, node_);
  }
  ~Running() {
    if (node_ != nullptr) Node::running = outer_;
  }

 private:
  Node* const node_;
  Node* outer_ = nullptr;
};

}  // namespace sluice::check
