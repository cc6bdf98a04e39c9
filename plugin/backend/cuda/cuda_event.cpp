#include "backend/cuda/cuda_event.h"

#include "backend/cuda/flood.h"
#include "support/backoff.h"

namespace sluice::backend::cuda {

CudaEvent::CudaEvent(Context& context, Timing timing) : context_(context), timing_(timing) {
  const Context::Current current(context_);
  context_.check(
      driver().cuEventCreate(&event_, is_timed() ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
      "cuEventCreate");
}

CudaEvent::~CudaEvent() { driver().cuEventDestroy(event_); }

bool CudaEvent::finished() {
  if (known_finished) return true;
  if (!recording.made()) {
    recording.backlog->hand_over();
    return false;
  }
  const Context::Current current(context_);
  return query();
}

bool CudaEvent::query() const {
  return context_.is_finished(driver().cuEventQuery(event_), "running a kernel or copy");
}

double CudaEvent::seconds_since(Event& other) {
  const Context::Current current(context_);
  float milliseconds = 0;
  context_.check(
      driver().elapsed_time(&milliseconds, static_cast<CudaEvent&>(other).event_, event_),
      "cuEventElapsedTime");
  return double{milliseconds} * 1e-3;
}

void CudaEvent::prepare_to_record() {
  const std::lock_guard lock(mutex_);
  recording.flush();
  for (const Backlog::Ticket wait : deferred_waits_) {
    if (!wait.made()) Flood::of_this_thread().flush(wait);
  }
  deferred_waits_.clear();
  recording = {};
  known_finished = false;
}

void CudaEvent::note_deferred_wait(Backlog::Ticket wait) {
  const std::lock_guard lock(mutex_);
  deferred_waits_.push_back(wait);
}

// The driver either spins for the whole wait or makes every event slower; polling does neither.
void CudaEvent::synchronize() {
  Flood::of_this_thread().interrupt(recording);
  if (known_finished) return;
  const Context::Current current(context_);
  for (const Backoff backoff; !query();) backoff.pause();
}

}  // namespace sluice::backend::cuda
