#include "libomp/fast_path.h"

#include <atomic>
#include <mutex>

#include "check/check.h"
#include "support/error.h"
#include "support/lifetime.h"
#include "trace/trace.h"

namespace sluice::fast_path {
namespace {

struct SlowReason {
  std::mutex mutex;
  std::string text;  // Guarded by mutex.
};

std::atomic<Unseen> most_unseen{Unseen::nothing};  // Stored under the mutex of SlowReason. Relaxed.

}  // namespace

bool note_bypass(const Bypass& bypass) {
  auto& first = immortal<SlowReason>();
  std::unique_lock lock(first.mutex);
  if (bypass.unseen <= most_unseen.load(std::memory_order_relaxed)) return false;
  if (in_use()) first.text = bypass.reason;
  most_unseen.store(bypass.unseen, std::memory_order_relaxed);
  lock.unlock();
  tell_trace();
  return true;
}

bool in_use() { return most_unseen.load(std::memory_order_relaxed) == Unseen::nothing; }

bool sees_all_dependences() {
  return most_unseen.load(std::memory_order_relaxed) != Unseen::dependences;
}

void warn_if_slow() {
  if (!in_use() && check::is_on()) check::give_up("the path is " + describe());
  static std::atomic_flag has_warned;  // Relaxed: it only elects the thread that does.
  if (!in_use() && !has_warned.test_and_set(std::memory_order_relaxed))
    warn(concat("target tasks go through libomp, as the path is ", describe()));
}

void tell_trace() {
  auto& first = immortal<SlowReason>();
  const std::lock_guard lock(first.mutex);
  if (!in_use()) trace::note_slow_path(first.text);
}

std::string describe() {
  auto& first = immortal<SlowReason>();
  const std::lock_guard lock(first.mutex);
  return in_use() ? "fast" : concat("slow (", first.text, ')');
}

}  // namespace sluice::fast_path
