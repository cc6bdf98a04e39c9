#include "support/signal_handler.h"

#include <unwind.h>

#include <atomic>
#include <utility>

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
  struct Walk {
    int was_interrupted = 0;
    std::pair<_Unwind_Word, _Unwind_Ptr> last_frame;
  } walk;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* state) {
        auto& [was_interrupted, last_frame] = *static_cast<Walk*>(state);
        const std::pair place(_Unwind_GetCFA(frame), _Unwind_GetIPInfo(frame, &was_interrupted));
        // On aarch64, the unwind information of libomp 19's assembly code leads back to itself.
        const bool is_stuck = std::exchange(last_frame, place) == place;
        return was_interrupted != 0 || is_stuck ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &walk);
  return walk.was_interrupted != 0;
}

}  // namespace sluice
