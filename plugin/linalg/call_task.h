#pragma once

#include <atomic>
#include <mutex>

#include "linalg/issuer.h"
#include "linalg/step_list.h"
#include "support/spin_lock.h"
#include "tasks/device_task.h"

namespace sluice::linalg {

/// A task that issues consecutive steps of one queue. It takes further ones until it starts, and so
/// grows by as much as the program is ahead of the libraries. Thread safe.
class CallTask final : public DeviceTask {
 public:
  static constexpr const char* kName = "library calls";  // In the trace.

  CallTask(std::shared_ptr<Issuer> issuer, Step first, bool is_mergeable);

  // These return false, and leave the argument alone, if the task takes no more.

  [[nodiscard]] bool try_add(Step& step, bool is_mergeable);
  /// Adds the call to a batch, and returns false if there is none that it may join.
  [[nodiscard]] bool try_merge(const Call& call, bool needs_results);

  /// Says that nothing more is to be added, or waited for.
  void seal() { sealed_.store(true, std::memory_order_relaxed); }

  void help() override;

  [[nodiscard]] std::uint64_t first_call() const { return first_call_; }

 private:
  [[nodiscard]] Kind kind() const override { return Kind::calls_libraries; }
  [[nodiscard]] bool reads_host_memory() const override { return false; }
  Outcome run(Kind kind) override;

  // These need the lock.
  [[nodiscard]] bool is_open() const;
  void add(Step step, bool is_mergeable);

  void linger();

  std::shared_ptr<Issuer> issuer_;  // Until it has run.
  const std::uint64_t first_call_;
  std::atomic<bool> sealed_{false};  // Relaxed: what was added before it is found under mutex_.

  // Off the cache line of sealed_, which another thread watches while calls are added.
  alignas(64) SpinLock mutex_;  // Guards all that follows.
  StepList steps_;
  std::uint64_t next_call_;
  bool all_mergeable_ = true;
  bool has_function_ = false;
};

}  // namespace sluice::linalg
