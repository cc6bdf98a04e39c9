#include "backend/backlog.h"

#include <algorithm>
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

void Submitters::post(Backlog::Ticket ticket) {
  const auto lock = lock_eagerly(mutex_);
  for (; started_ < count_; ++started_) {
    pthread_detach(start_thread("sluice-submit", [this] { work(); }));
  }
  // One submitter takes a run of calls on one queue; the others could only wait for it.
  if (!tickets_.empty() && tickets_.back().backlog == ticket.backlog) {
    tickets_.back().count = std::max(tickets_.back().count, ticket.count);
    return;
  }
  ticket.backlog->posted_.fetch_add(1, std::memory_order_relaxed);
  tickets_.push_back(ticket);
  has_work_.store(true, std::memory_order_relaxed);
  if (spinning_ == 0) was_posted_.notify_one();
}

Backlog::Ticket Submitters::take() {
  auto lock = lock_eagerly(mutex_);
  while (tickets_.empty()) {
    ++spinning_;
    lock.unlock();
    const auto end = std::chrono::steady_clock::now() + kSpin;
    bool timed_out = false;
    // Only one spinner goes for the lock, which the flooding thread needs too.
    while (!timed_out && !(has_work_.load(std::memory_order_relaxed) &&
                           has_work_.exchange(false, std::memory_order_relaxed))) {
      __builtin_ia32_pause();
      timed_out = std::chrono::steady_clock::now() > end;
    }
    lock = lock_eagerly(mutex_);
    --spinning_;
    if (timed_out) was_posted_.wait(lock, [this] { return !tickets_.empty(); });
  }
  const Backlog::Ticket ticket = tickets_.front();
  tickets_.pop_front();
  has_work_.store(!tickets_.empty(), std::memory_order_relaxed);
  // Several tickets may have been posted on the strength of this one spinner.
  if (!tickets_.empty() && spinning_ == 0) was_posted_.notify_one();
  return ticket;
}

void Submitters::work() {
  for (;;) {
    const Backlog::Ticket ticket = take();
    ticket.flush();
    ticket.backlog->posted_.fetch_sub(1, std::memory_order_release);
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
  while (posted_.load(std::memory_order_acquire) > 0) std::this_thread::yield();
}

Backlog::Ticket Backlog::defer(std::function<void()> call) {
  auto lock = lock_eagerly(mutex_);
  calls_.push_back(std::move(call));
  const std::uint64_t count = accepted_.load(std::memory_order_relaxed) + 1;
  accepted_.store(count, std::memory_order_release);
  lock.unlock();
  if (count > kLongestBacklog) Ticket{this, count - kLongestBacklog}.flush();
  return {this, count};
}

void Backlog::hand_over() {
  const Ticket ticket = last();
  if (handed_over_.exchange(ticket.count, std::memory_order_relaxed) != ticket.count) {
    submitters_.post(ticket);
  }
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
