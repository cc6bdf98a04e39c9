#include "resources/queue_manager.h"

namespace sluice {
namespace {

// After asking about all queues, a quick search does not do so for this many times as long.
constexpr int kSweepPause = 16;
constexpr std::chrono::microseconds kDearestPoll{4};

}  // namespace

Queue& QueueManager::Use::queue() const { return slot_->queue; }

void QueueManager::Use::Leave::operator()(Slot* slot) const {
  slot->users.fetch_sub(1, std::memory_order_relaxed);
}

QueueManager::QueueManager(backend::Backend& backend, std::size_t limit)
    : backend_(backend),
      events_([&backend] { return backend.create_event(); }),
      shared_(limit),
      exclusive_pool_([this] { return create_exclusive(); }) {}

QueueManager::~QueueManager() {
  or_fatal([this] { drain(); });
}

QueueManager::Use QueueManager::acquire(Search search) {
  Slot* slot = claim_idle();
  if (slot == nullptr && poll_shared(search)) slot = claim_idle();
  if (slot == nullptr) slot = claim_new();
  if (slot == nullptr) slot = claim_least_used();
  Use use;
  use.slot_.reset(slot);
  return use;
}

QueueManager::Use QueueManager::acquire_exclusive() {
  Use use;
  use.exclusive_ = exclusive_pool_.try_acquire();
  if (!use.exclusive_) {
    poll_exclusive();
    use.exclusive_ = exclusive_pool_.acquire();
  }
  use.exclusive_->users.fetch_add(1, std::memory_order_relaxed);
  use.slot_.reset(&*use.exclusive_);
  return use;
}

void QueueManager::drain() {
  const std::size_t count = shared_count_.load(std::memory_order_acquire);
  for (std::size_t i = 0; i < count; ++i) shared_[i]->queue.tail().wait();
  poll_exclusive();
}

std::vector<std::uint32_t> QueueManager::loads() const {
  std::vector<std::uint32_t> users(shared_count_.load(std::memory_order_acquire));
  for (std::size_t i = 0; i < users.size(); ++i) {
    users[i] = shared_[i]->users.load(std::memory_order_relaxed);
  }
  return users;
}

bool QueueManager::claim_if_idle(Slot& slot) {
  std::uint32_t none = 0;
  return slot.users.load(std::memory_order_relaxed) == 0 &&
         slot.users.compare_exchange_strong(none, 1, std::memory_order_relaxed);
}

QueueManager::Slot* QueueManager::claim_idle() {
  const std::size_t count = shared_count_.load(std::memory_order_acquire);
  for (std::size_t i = 0; i < count; ++i) {
    if (claim_if_idle(*shared_[i])) return shared_[i].get();
  }
  return nullptr;
}

bool QueueManager::poll_shared(Search search) {
  const Clock::time_point start = Clock::now();
  if (search == Search::quick && start < next_sweep_.load(std::memory_order_relaxed)) return false;
  const std::size_t count = shared_count_.load(std::memory_order_acquire);
  for (std::size_t i = 0; i < count; ++i) shared_[i]->queue.poll();
  // Capped, as a sweep in which this thread was descheduled says nothing about its cost.
  const Clock::duration cost =
      std::min<Clock::duration>(Clock::now() - start, kDearestPoll * static_cast<long>(count));
  next_sweep_.store(start + kSweepPause * cost, std::memory_order_relaxed);
  return true;
}

QueueManager::Slot* QueueManager::claim_new() {
  if (shared_count_.load(std::memory_order_relaxed) == shared_.size()) return nullptr;
  const std::lock_guard lock(growth_mutex_);
  const std::size_t count = shared_count_.load(std::memory_order_relaxed);
  if (count == shared_.size()) return nullptr;
  try {
    shared_[count] = std::make_unique<Slot>(backend_.create_queue(), events_);
  } catch (const Error&) {
    if (count == 0) throw;
    return nullptr;  // Sharing a queue is still possible.
  }
  stats::add(stats::Counter::queues_made);
  shared_[count]->users.store(1, std::memory_order_relaxed);
  shared_count_.store(count + 1, std::memory_order_release);
  return shared_[count].get();
}

QueueManager::Slot* QueueManager::claim_least_used() {
  const std::size_t count = shared_count_.load(std::memory_order_acquire);
  for (;;) {
    const std::size_t first = rotation_.load(std::memory_order_relaxed);
    std::size_t best = 0;
    std::uint32_t fewest = UINT32_MAX;
    for (std::size_t step = 0; step < count; ++step) {
      const std::size_t index = (first + step) % count;
      const std::uint32_t users = shared_[index]->users.load(std::memory_order_relaxed);
      if (users < fewest) {
        best = index;
        fewest = users;
      }
    }
    // If the count has moved, another thread made the same choice: look again.
    if (shared_[best]->users.compare_exchange_strong(fewest, fewest + 1,
                                                     std::memory_order_relaxed)) {
      rotation_.store(best + 1, std::memory_order_relaxed);
      return shared_[best].get();
    }
  }
}

std::unique_ptr<QueueManager::Slot> QueueManager::create_exclusive() {
  auto slot = std::make_unique<Slot>(backend_.create_queue(), events_);
  stats::add(stats::Counter::interop_queues_made);
  const std::lock_guard lock(exclusive_mutex_);
  exclusive_queues_.push_back(&slot->queue);
  return slot;
}

void QueueManager::poll_exclusive() {
  std::unique_lock lock(exclusive_mutex_);
  const std::vector<Queue*> queues = exclusive_queues_;
  lock.unlock();
  for (Queue* queue : queues) queue->poll();
}

}  // namespace sluice
