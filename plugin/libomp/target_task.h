#pragma once

#include <cstdint>
#include <optional>

#include "libomp/libomp.h"
#include "libomp/libomp_task.h"
#include "tasks/submitting_task.h"

namespace sluice {

/// A target construct with nowait. The compiler makes it a task whose entry calls the runtime or,
/// under `if(0)`, runs the region on the host. Its memory is Sluice's; libomp never sees it.
class TargetTask final : public SubmittingTask {
 public:
  /// The block for the compiled code to fill in.
  static KmpTask* allocate(std::int32_t flags, std::size_t task_bytes, std::size_t shareds_bytes,
                           TaskEntry entry, std::int64_t device);
  [[nodiscard]] static bool is_target_task(const KmpTask* task);

  /// Takes over a block from `allocate`.
  explicit TargetTask(KmpTask* block);
  ~TargetTask() override;

  /// The task whose entry this thread is in, if that has not called the runtime yet.
  static TargetTask* running();
  /// Returns that task to the one call that its entry makes; `running` is null from then on.
  static TargetTask* claim_running();

  /// Entries are known by address, which another module may get later.
  static void forget_entries();

  // As they were when the construct was met.
  [[nodiscard]] int default_device() const;
  [[nodiscard]] std::uint64_t generation() const;

  /// Locked until its entry has returned; see task_reductions.h.
  std::unique_lock<std::mutex>& reduction_turn() { return reduction_turn_; }

  /// Blocks until the entry may go on to run the region on the host.
  void decline();
  /// Gives the rest of the entry a task of its own in libomp.
  void isolate();

 private:
  struct Header;

  [[nodiscard]] Kind kind() const override;
  Outcome run(Kind kind) override;
  void free_block();

  KmpTask* block_;
  std::int32_t thread_ = 0;
  std::unique_lock<std::mutex> reduction_turn_;
  std::optional<IncludedTask> included_;
};

}  // namespace sluice
