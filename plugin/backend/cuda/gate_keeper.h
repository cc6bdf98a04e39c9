#pragma once

#include <cstddef>
#include <memory>
#include <shared_mutex>

#include "backend/backend.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

/// Keeps the rest of a device moving while streams wait at gates, for the work that opens a gate
/// may itself need the device. A gated stream occupies one hardware channel, host functions of
/// other streams get put on that channel, a copy queued behind a gate stops the copy engine for
/// every stream, and some driver calls wait for all streams.
class GateKeeper : Immovable {
 public:
  GateKeeper(Context& context, std::size_t limit) : context_(context), limit_(limit) {}

  /// Counts one more gated stream, unless that would leave too few channels.
  [[nodiscard]] bool try_add();
  void remove();

  /// Runs `work` if no stream is gated, and lets none become so meanwhile.
  template <class Work>
  bool unless_gated(const Work& work) {
    const std::shared_lock lock(mutex_);
    if (gated_streams_ > 0) return false;
    work();
    return true;
  }

  /// A kernel (to, from, bytes) that copies without the copy engine. Valid after `try_add`.
  [[nodiscard]] const Function& copy_kernel() const { return copy_kernel_; }

 private:
  Context& context_;
  const std::size_t limit_;
  std::shared_mutex mutex_;  // Guards all that follows; the kernel is written once.
  std::size_t gated_streams_ = 0;
  std::unique_ptr<Module> copy_module_;
  Function copy_kernel_;
};

}  // namespace sluice::backend::cuda
