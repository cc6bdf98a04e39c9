#include "backend/hsa/faults.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <vector>

#include "backend/hsa/api.h"
#include "support/error.h"
#include "support/lifetime.h"

namespace sluice::backend::hsa {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<const char*> first_fault{nullptr};  // Relaxed: it points to a lasting text.

struct Watched {
  std::mutex mutex;
  std::vector<hsa_signal_t> signals;           // Guarded by mutex.
  std::atomic<Clock::time_point> next_search;  // Relaxed: it only sets the pace.
};

// Only a copy's own signal shows that it has failed, but a thread may be waiting for later work
// that depends on the copy, on any queue or device. So this reads every signal, but seldom.
void search_for_failed_copy() {
  constexpr std::chrono::milliseconds kInterval{20};
  auto& watched = immortal<Watched>();
  const Clock::time_point now = Clock::now();
  if (now < watched.next_search.load(std::memory_order_relaxed)) return;
  watched.next_search.store(now + kInterval, std::memory_order_relaxed);
  const auto has_failed = [](hsa_signal_t each) { return api().hsa_signal_load_relaxed(each) < 0; };
  const std::lock_guard lock(watched.mutex);
  if (std::ranges::any_of(watched.signals, has_failed)) note_fault("a copy has failed");
}

}  // namespace

void note_fault(const char* text) noexcept {
  const char* none = nullptr;
  first_fault.compare_exchange_strong(none, text, std::memory_order_relaxed);
}

void watch_for_failure(hsa_signal_t signal) {
  auto& watched = immortal<Watched>();
  const std::lock_guard lock(watched.mutex);
  watched.signals.push_back(signal);
}

void require_no_fault() {
  search_for_failed_copy();
  if (const char* const text = first_fault.load(std::memory_order_relaxed))
    throw Error(Error::Cause::device_failure, "running a kernel or copy failed: ", text);
}

}  // namespace sluice::backend::hsa
