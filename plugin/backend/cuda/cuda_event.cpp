#include "backend/cuda/cuda_event.h"

#include "backend/cuda/flood.h"
#include "support/backoff.h"

namespace sluice::backend::cuda {

CudaEvent::CudaEvent(Context& context) : context_(context) {
  const Context::Current current(context_);
  context_.check(driver().cuEventCreate(&event_, CU_EVENT_DISABLE_TIMING), "cuEventCreate");
}

CudaEvent::~CudaEvent() { driver().cuEventDestroy(event_); }

bool CudaEvent::finished() {
  if (known_finished) return true;
  if (!recording.made()) return false;
  const Context::Current current(context_);
  return context_.is_finished(driver().cuEventQuery(event_), "running a kernel or copy");
}

void CudaEvent::flush_waits() const {
  if (deferred_waits.load(std::memory_order_acquire) == 0) return;
  for (const Backoff backoff; deferred_waits.load(std::memory_order_acquire) > 0;) backoff.pause();
}

// The driver either spins for the whole wait or makes every event slower; polling does neither.
void CudaEvent::synchronize() {
  Flood::of_this_thread().interrupt();
  recording.flush();
  for (const Backoff backoff; !finished();) backoff.pause();
}

}  // namespace sluice::backend::cuda
