#pragma once

#include <mutex>
#include <vector>

#include "backend/backend.h"
#include "backend/cuda/backlog.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

class CudaEvent final : public Event {
 public:
  CudaEvent(Context& context, Timing timing);
  ~CudaEvent() override;

  bool finished() override;
  void synchronize() override;
  double seconds_since(Event& other) override;

  /// Makes the deferred calls that use the present recording; they would bind to the next one.
  void prepare_to_record();
  void note_deferred_wait(Backlog::Ticket wait);

  [[nodiscard]] bool is_timed() const { return timing_ == Timing::timed; }
  [[nodiscard]] CUevent handle() const { return event_; }

  /// The deferred call that records it. Written only when the event is recorded, which its owner
  /// does not overlap with any other use.
  Backlog::Ticket recording;
  // Written with `recording`, if the queue was idle and the driver was not told.
  bool known_finished = false;

 private:
  /// Needs the context to be current, and the recording to be made.
  [[nodiscard]] bool query() const;

  Context& context_;
  const Timing timing_;
  CUevent event_ = nullptr;
  std::mutex mutex_;
  std::vector<Backlog::Ticket> deferred_waits_;  // Guarded by mutex_.
};

}  // namespace sluice::backend::cuda
