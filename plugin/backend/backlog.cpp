#include "backend/backlog.h"

#include <chrono>
#include <thread>

#include "support/backoff.h"
#include "support/error.h"
#include "support/thread.h"

namespace sluice::backend {
namespace {

constexpr std::uint64_t kLongestBacklog = 256;
// Longer than the gaps in a flood, and about what it takes to wake a thread.
constexpr std::chrono::microseconds kSpin{100};
constexpr int kLockAttempts = 500;

/// These locks are held for less time than it takes to fall asleep on them.
std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  for (int attempt = 0; attempt < kLockAttempts; ++attempt) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
    __builtin_ia32_pause();
  }
  return std::unique_lock(mutex);
}

}  // namespace

void Submitters::post(Job job) {
  const auto lock = lock_eagerly(mutex_);
  for (; started_ < count_; ++started_) {
    pthread_detach(start_thread("sluice-submit", [this] { work(); }));
  }
  jobs_.push_back(job);
  has_work_.store(true, std::memory_order_relaxed);
  if (spinning_ == 0) posted_.notify_one();
}

// Up to the next dear call, and then whatever follows it on the same queue.
void Submitters::take(std::vector<Job>& jobs) {
  auto lock = lock_eagerly(mutex_);
  while (jobs_.empty()) {
    ++spinning_;
    lock.unlock();
    const auto end = std::chrono::steady_clock::now() + kSpin;
    bool timed_out = false;
    while (!has_work_.load(std::memory_order_relaxed) && !timed_out) {
      timed_out = std::chrono::steady_clock::now() > end;
    }
    lock = lock_eagerly(mutex_);
    --spinning_;
    if (timed_out) posted_.wait(lock, [this] { return !jobs_.empty(); });
  }
  jobs.clear();
  do {
    jobs.push_back(jobs_.front());
    jobs_.pop_front();
  } while (!jobs_.empty() && (jobs.back().cost == Backlog::Cost::cheap ||
                              jobs.back().ticket.backlog == jobs_.front().ticket.backlog));
  has_work_.store(!jobs_.empty(), std::memory_order_relaxed);
}

void Submitters::work() {
  for (std::vector<Job> jobs;;) {
    take(jobs);
    for (const auto& [ticket, cost] : jobs) {
      ticket.flush();
      ticket.backlog->jobs_.fetch_sub(1, std::memory_order_release);
    }
  }
}

// Whoever is making this backlog's calls is at an older one, and waits only for older ones still.
void Backlog::Ticket::flush() const {
  if (made()) return;
  for (const Backoff backoff; !made(); backoff.pause()) {
    backlog->try_to_make(count);
    if (made()) return;
  }
}

Backlog::~Backlog() {
  while (jobs_.load(std::memory_order_acquire) > 0) std::this_thread::yield();
}

Backlog::Ticket Backlog::defer(Cost cost, std::function<void()> call) {
  auto lock = lock_eagerly(mutex_);
  calls_.push_back(std::move(call));
  const std::uint64_t count = accepted_.load(std::memory_order_relaxed) + 1;
  accepted_.store(count, std::memory_order_release);
  lock.unlock();
  jobs_.fetch_add(1, std::memory_order_relaxed);
  submitters_.post({.ticket = {this, count}, .cost = cost});
  if (count > kLongestBacklog) Ticket{this, count - kLongestBacklog}.flush();
  return {this, count};
}

void Backlog::try_to_make(std::uint64_t count) {
  if (making_.load(std::memory_order_relaxed) ||
      making_.exchange(true, std::memory_order_acquire)) {
    return;
  }
  for (std::uint64_t next = made_.load(std::memory_order_relaxed) + 1; next <= count; ++next) {
    auto lock = lock_eagerly(mutex_);
    const std::function<void()> call = std::move(calls_.front());
    calls_.pop_front();
    lock.unlock();
    or_fatal(call);  // The construct that it belongs to has returned.
    made_.store(next, std::memory_order_release);
  }
  making_.store(false, std::memory_order_release);
}

}  // namespace sluice::backend
