#pragma once

#include <atomic>

#include "backend/backend.h"
#include "backend/backlog.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

class CudaEvent final : public Event {
 public:
  explicit CudaEvent(Context& context);
  ~CudaEvent() override;

  bool finished() override;
  void synchronize() override;

  /// Blocks until the deferred waits for it are made.
  void flush_waits() const;

  [[nodiscard]] CUevent handle() const { return event_; }

  /// The deferred call that records it. Written only when the event is recorded, which its owner
  /// does not overlap with any other use.
  Backlog::Ticket recording;
  bool known_finished = false;  // Likewise: the queue was idle, and the driver was not told.
  /// Deferred waits that are not made yet, and would bind to a newer recording. Release on the way
  /// down and acquire before recording keep the two driver calls in order.
  std::atomic<unsigned> deferred_waits{0};

 private:
  Context& context_;
  CUevent event_ = nullptr;
};

}  // namespace sluice::backend::cuda
