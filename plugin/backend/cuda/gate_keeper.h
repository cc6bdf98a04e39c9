#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "backend/backend.h"
#include "backend/cuda/context.h"
#include "backend/cuda/cuda_stream.h"
#include "backend/cuda/stream_reserve.h"

namespace sluice::backend::cuda {

/// Keeps a device moving while streams wait at gates, for the work that opens a gate may itself
/// need the device.
///
/// A gated stream blocks one of the hardware channels, and the driver puts other streams' work on
/// that channel whenever the rest look busy. A copy queued behind a gate stops the copy engine for
/// all streams. So while a gate is closed, the runtime's own operations run one at a time on a
/// detour stream, with the device otherwise idle, and copies and fills are kernels.
class GateKeeper : Immovable {
 public:
  GateKeeper(Context& context, StreamReserve& reserve, std::size_t channels)
      : context_(context), reserve_(reserve), channels_(channels) {}

  // For the streams that carry the runtime's own work.
  void enrol(CudaStream& stream);
  void withdraw(CudaStream& stream);

  /// Counts one more gated stream, unless that would leave too few channels.
  [[nodiscard]] bool try_add(GateNeed need);
  void remove();

  /// Runs `work` if no stream is gated, and lets none become so meanwhile.
  template <class Work>
  bool unless_gated(const Work& work) {
    const std::shared_lock lock(mutex_);
    if (gated_streams_ > 0) return false;
    work();
    return true;
  }

  // For when `unless_gated` has refused. They follow the work on `own`, and block until done. A
  // pageable copy is refused.
  void run_alone(CudaStream& own, const std::function<void(CudaStream& detour)>& enqueue);
  void submit_alone(CudaStream& own, Operation&& operation);

 private:
  void copy_by_kernel(CudaStream& detour, const Copy& copy);
  std::vector<CudaStream*> streams();

  Context& context_;
  StreamReserve& reserve_;
  const std::size_t channels_;
  std::mutex streams_mutex_;
  std::vector<CudaStream*> streams_;  // Guarded by streams_mutex_.
  std::mutex detour_mutex_;           // Held while the detour is in use.

  std::shared_mutex mutex_;  // Guards the count; the rest is written once, under it.
  std::size_t gated_streams_ = 0;
  Function copy_kernel_;
  Function fill_kernel_;
  std::unique_ptr<CudaStream> detour_;
};

}  // namespace sluice::backend::cuda
