#include "backend/kernel_times.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "support/lifetime.h"

namespace sluice::backend::kernel_times {
namespace {

struct Reported {
  std::mutex mutex;
  std::vector<Times> times;  // Guarded by mutex.
};

}  // namespace

Tag new_tag() {
  static std::atomic<std::uint64_t> count{0};  // Relaxed: it only has to give each its own.
  return static_cast<Tag>(1 + (count.fetch_add(1, std::memory_order_relaxed) % (kReservedTag - 1)));
}

void report(const Times& times) {
  auto& reported = immortal<Reported>();
  const std::lock_guard lock(reported.mutex);
  reported.times.push_back(times);
}

std::vector<Times> take() {
  auto& reported = immortal<Reported>();
  const std::lock_guard lock(reported.mutex);
  return std::exchange(reported.times, {});
}

}  // namespace sluice::backend::kernel_times
