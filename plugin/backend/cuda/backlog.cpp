#include "backend/cuda/backlog.h"

#include <thread>
#include <utility>

#include "support/backoff.h"
#include "support/error.h"

namespace sluice::backend::cuda {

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

// One submitter takes a series of calls on one queue. A second could only wait for it, and calls
// that change threads cost the driver an eighth more.
void Backlog::hand_over() {
  std::unique_lock lock(mutex_);
  const Ticket ticket = last();
  if (std::exchange(handed_over_, ticket.count) == ticket.count) return;
  if (open_job_ != 0 && submitters_.last_served_.load(std::memory_order_relaxed) == this) return;
  open_job_ = ticket.count;
  posted_.fetch_add(1, std::memory_order_relaxed);
  lock.unlock();
  submitters_.last_served_.store(this, std::memory_order_relaxed);
  submitters_.post([ticket] { ticket.backlog->make_job(ticket.count); });
}

void Backlog::make_job(std::uint64_t name) {
  for (std::uint64_t count = name;;) {
    Ticket{this, count}.flush();
    const std::lock_guard lock(mutex_);
    if (open_job_ == name && handed_over_ == count) open_job_ = 0;
    if (open_job_ != name) break;
    count = handed_over_;
  }
  posted_.fetch_sub(1, std::memory_order_release);
}

void Backlog::try_to_make(std::uint64_t count) {
  if (making_.load(std::memory_order_relaxed) ||
      making_.exchange(true, std::memory_order_acquire)) {
    return;
  }
  for (std::uint64_t next = made_.load(std::memory_order_relaxed) + 1; next <= count; ++next) {
    std::unique_lock lock(mutex_);
    DeferredCalls::Taken call = calls_.take();
    lock.unlock();
    or_fatal([&] { call->make(); });  // The construct that it belongs to has returned.
    call.reset();
    made_.store(next, std::memory_order_release);
  }
  making_.store(false, std::memory_order_release);
}

}  // namespace sluice::backend::cuda
