#pragma once

#include <atomic>
#include <mutex>

#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

/// About every 40th new stream makes the driver wait for all running kernels, or for ever if a gate
/// is closed. It keeps what it set up for destroyed streams, so that can be done up front. The
/// branches of graphs draw on the same. This takes GPU memory, so it is done only on demand.
class StreamReserve : Immovable {
 public:
  StreamReserve(Context& context, std::size_t queues) : context_(context), queues_(queues) {}

  /// The first call may wait for the whole device.
  void fill();
  /// Precedes each new queue. It fills the reserve before the driver's first wait would come.
  void count_queue();

 private:
  Context& context_;
  const std::size_t queues_;
  std::once_flag filled_;
  std::atomic<std::size_t> made_{0};  // Relaxed: it only picks the moment.
};

}  // namespace sluice::backend::cuda
