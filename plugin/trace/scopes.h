#pragma once

#include <memory>
#include <string>
#include <utility>

#include "support/address.h"
#include "support/lifetime.h"
#include "support/origin.h"
#include "trace/node.h"

// Each class puts its own lifetime on the calling thread's track. While no trace is being written,
// that costs the test of one flag.
namespace sluice::trace {

class Subject;

/// Part of the start-up, such as the loading of images. It may come before the trace has started.
class StartScope : Immovable {
 public:
  explicit StartScope(const char* name);
  ~StartScope();

  /// Writes those that have ended so far. For a trace that has just started.
  static void post_earlier();

 private:
  const char* const name_;
  const Time begin_;
};

/// The making of a deferred task, or the running of a host task. Nothing if `node` is null.
class TaskScope : Immovable {
 public:
  enum class Phase { creation, running };

  TaskScope(Phase phase, const Site& site, const std::shared_ptr<Node>& node)
      : phase_(phase), site_(site), node_(node) {
    if (node_) [[unlikely]]
      begin();
  }
  ~TaskScope() {
    if (node_) [[unlikely]]
      end();
  }

 private:
  void begin();
  void end() noexcept;

  const Phase phase_;
  const Site site_;
  const std::shared_ptr<Node> node_;
  Time begin_ = 0;
};

/// A wait for device work. `node`, if any, has what is waited for as its predecessors.
class Wait : Immovable {
 public:
  explicit Wait(const Site& site, std::shared_ptr<Node> node = nullptr)
      : site_(site), node_(std::move(node)) {
    if (is_on()) [[unlikely]]
      begin();
  }
  ~Wait() {
    if (begin_) [[unlikely]]
      end();
  }

  /// For a join that turns out to have no device work.
  void discard() { begin_.reset(); }

 private:
  void begin();
  void end() noexcept;

  const Site site_;
  const std::shared_ptr<Node> node_;
  std::optional<Time> begin_;
};

/// The mapping and enqueueing of one construct or routine.
class ConstructScope : Immovable {
 public:
  /// `task` is null for a blocking one, and for one that libomp has deferred.
  ConstructScope(const Site& site, const std::shared_ptr<Node>& task, bool nowait) {
    if (is_on()) [[unlikely]]
      begin(site, task, nowait);
  }
  ~ConstructScope() {
    if (state_ != nullptr) [[unlikely]]
      end();
  }

  /// The calling thread's innermost one. Null while no trace is being written.
  static ConstructScope* current() { return is_on() ? innermost() : nullptr; }

  /// Null also if the trace has no file, and so no use for what a construct touches.
  static ConstructScope* current_with_data();

  void runs_on(int device, bool shares_queue);
  void runs_ahead();
  /// Says why a blocking construct cannot run ahead, unless that has been said. The texts must
  /// last.
  void waits_because(const char* reason, const char* detail = "");
  void forget_reason();
  void touches(Address begin, std::size_t bytes);
  void touches_hidden_data();

  /// What the operations that are enqueued now stand for; null if the trace leaves them out.
  [[nodiscard]] const std::shared_ptr<Subject>& work() const;

 private:
  friend class OperationScope;
  struct State;

  static ConstructScope* innermost();
  void begin(const Site& site, const std::shared_ptr<Node>& task, bool nowait);
  void end() noexcept;

  State* state_ = nullptr;  // Owned. A smart pointer would cost a call while tracing is off.
};

/// Makes one slice, on the queue's track, of the operations that are enqueued while it lives.
class OperationScope : Immovable {
 public:
  /// `make()` returns a Subject. It is called only if there is a current ConstructScope.
  template <class Make>
  explicit OperationScope(const Make& make) : construct_(ConstructScope::current()) {
    if (construct_ != nullptr) [[unlikely]]
      begin(make());
  }
  ~OperationScope() {
    if (construct_ != nullptr) [[unlikely]]
      end();
  }

 private:
  void begin(std::shared_ptr<Subject> work);
  void end() noexcept;

  ConstructScope* const construct_;
};

}  // namespace sluice::trace
