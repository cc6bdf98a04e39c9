#include "support/signal_handler.h"

#include <unwind.h>

#include <atomic>

namespace sluice {
namespace {

// Relaxed, between signal fences: only the thread's own handlers read it.
thread_local constinit std::atomic<bool> is_listing_modules{false};

}  // namespace

ListingModules::ListingModules() : outer_(is_listing_modules.load(std::memory_order_relaxed)) {
  is_listing_modules.store(true, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

ListingModules::~ListingModules() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  is_listing_modules.store(outer_, std::memory_order_relaxed);
}

bool in_signal_handler() noexcept {
  if (is_listing_modules.load(std::memory_order_relaxed)) return true;
  const ListingModules by_the_unwinder;
  int was_interrupted = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* result) {
        _Unwind_GetIPInfo(frame, static_cast<int*>(result));
        return *static_cast<int*>(result) != 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &was_interrupted);
  return was_interrupted != 0;
}

}  // namespace sluice
