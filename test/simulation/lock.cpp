#include "lock.h"

#include <pthread.h>

#include <cstdlib>
#include <mutex>
#include <optional>
#include <random>
#include <thread>

// ThreadSanitizer defines these, if it is in the process.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void AnnotateIgnoreSyncBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreSyncEnd(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
}
// NOLINTEND(readability-identifier-naming)

namespace simulated {
namespace {

std::optional<std::minstd_rand> shuffling;
void (*after_fork)() = nullptr;

std::mutex& the_lock() { return lasting<std::mutex>(); }

void take_lock() {
  if (__tsan_acquire != nullptr) {
    AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);  // That covers reads too.
  }
  the_lock().lock();
}

void drop_lock() {
  the_lock().unlock();
  if (__tsan_acquire != nullptr) {
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  }
}

void show_order(void (*annotation)(void*), const void* point) {
  if (annotation == nullptr) return;
  AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  annotation(const_cast<void*>(point));
  AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
}

}  // namespace

Locked::Locked() { take_lock(); }
Locked::~Locked() { drop_lock(); }
Unlocked::Unlocked() { drop_lock(); }
Unlocked::~Unlocked() { take_lock(); }

void sleep_on(std::condition_variable& signal) {
  std::unique_lock lock(the_lock(), std::adopt_lock);
  signal.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): the callers loop.
  lock.release();     // NOLINT(bugprone-unused-return-value)
}

void pause_briefly() {
  const Unlocked unlocked;
  std::this_thread::sleep_for(std::chrono::microseconds(200));
}

void happens_before(const void* point) { show_order(__tsan_release, point); }
void happens_after(const void* point) { show_order(__tsan_acquire, point); }

// Mostly none, so that programs stay quick; now and then enough for a whole chain to pass.
void shuffle(std::chrono::microseconds longest) {
  if (!shuffling) return;
  const auto percentile = (*shuffling)() % 100;
  if (percentile < 88) return;
  const auto delay = (percentile < 97 ? longest / 16 : longest) * ((*shuffling)() % 100) / 100;
  const Unlocked unlocked;
  std::this_thread::sleep_for(delay);
}

std::uint64_t shuffle_seed() { return shuffling ? (*shuffling)() : 0; }

void start_simulation(void (*in_child)()) {
  if (const char* const seed = std::getenv("SLUICE_SHUFFLE"))
    shuffling.emplace(std::strtoul(seed, nullptr, 10) + 1);
  after_fork = in_child;
  pthread_atfork(take_lock, drop_lock, [] {
    after_fork();
    drop_lock();
  });
}

}  // namespace simulated
