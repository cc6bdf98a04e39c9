#include "backend/cuda/stream_reserve.h"

#include <vector>

#include "backend/cuda/cuda_stream.h"
#include "support/error.h"
#include "support/options.h"

namespace sluice::backend::cuda {

void StreamReserve::fill() {
  constexpr std::size_t kForInterop = 64;
  std::call_once(filled_, [this] {
    std::vector<std::unique_ptr<CudaStream>> streams(queues_ + kForInterop +
                                                     (options().replay ? Graph::kBudget : 0));
    try {
      for (auto& stream : streams) stream = std::make_unique<CudaStream>(context_);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it recurs if the stream is needed.
    }
  });
}

void StreamReserve::count_queue() {
  constexpr std::size_t kStreamsOfNewContext = 32;
  if (made_.fetch_add(1, std::memory_order_relaxed) >= kStreamsOfNewContext) fill();
}

}  // namespace sluice::backend::cuda
