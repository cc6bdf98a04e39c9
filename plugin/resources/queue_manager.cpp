#include "resources/queue_manager.h"

#include <algorithm>
#include <iterator>

namespace sluice {
namespace {

// After asking about all queues, a quick search does not do so for this many times as long.
constexpr int kSweepPause = 16;
constexpr std::chrono::microseconds kDearestPoll{4};
// A call on idle queues that takes longer is waiting for the program's own work.
constexpr std::chrono::seconds kLongestCall{2};

}  // namespace

QueueManager::QueueManager(backend::Backend& backend, std::size_t limit)
    : backend_(backend),
      tracks_busy_queues_(backend.description().tracks_busy_queues),
      events_([&backend] { return backend.create_event(backend::Timing::untimed); }),
      shared_(limit),
      users_(limit),
      exclusive_pool_([this] { return create_exclusive(); }) {}

QueueManager::~QueueManager() {
  or_fatal([this] { drain(); });
}

QueueManager::Use QueueManager::acquire(Search search) {
  if (search == Search::quick) expect_overlap();
  Claim claim;
  if (tracks_busy_queues_) {
    claim = claim_idle();
    if (!claim && poll_shared(search)) claim = claim_idle();
  } else {
    poll_shared(Search::quick);
  }
  if (!claim) claim = claim_new();
  const std::size_t index = claim ? *claim : claim_busy(search);
  Use use;
  use.queue_ = shared_[index].get();
  use.is_shared_ = !claim;
  use.users_.reset(&users_[index]);
  return use;
}

QueueManager::Use QueueManager::acquire_exclusive() {
  expect_overlap();
  Use use;
  use.exclusive_ = exclusive_pool_.try_acquire();
  if (!use.exclusive_) {
    poll_exclusive();
    use.exclusive_ = exclusive_pool_.acquire();
  }
  use.queue_ = &*use.exclusive_;
  return use;
}

void QueueManager::drain() {
  for (const auto& queue : shared_queues()) queue->drain();
  poll_exclusive();
}

bool QueueManager::while_idle(const std::function<void()>& call, Clock::time_point give_up_at) {
  const Backoff backoff;
  const auto within_time = [&](const auto& is_done) {
    for (; !is_done(); backoff.pause()) {
      if (Clock::now() >= give_up_at) return false;
    }
    return true;
  };
  const auto deadline = [](Clock::time_point from) {
    return std::max(Clock::now(), from) + kLongestCall;
  };
  if (!within_time([&] { return standstill_.try_begin(deadline(give_up_at)); })) return false;
  const ScopeExit end([this] { standstill_.end(); });
  if (!within_time([this] { return is_idle(); })) return false;
  standstill_.set_deadline(deadline({}));
  call();
  return true;
}

bool QueueManager::is_idle() {
  return std::ranges::all_of(shared_queues(), &TrackedQueue::is_idle) &&
         std::ranges::all_of(exclusive_queues(), &TrackedQueue::is_idle);
}

MarkSet QueueManager::tails() {
  MarkSet marks;
  for (const auto& queue : shared_queues()) marks.add(queue->tail());
  for (TrackedQueue* queue : exclusive_queues()) marks.add(queue->tail());
  return marks;
}

void QueueManager::stop_buffering() {
  for (const auto& queue : shared_queues()) {
    if (const void* const owner = queue->buffer_owner()) queue->stop_buffering(owner);
  }
}

void QueueManager::stop_threads() {
  for (const auto& queue : shared_queues()) queue->native().stop_threads();
  for (const TrackedQueue* queue : exclusive_queues()) queue->native().stop_threads();
}

std::vector<Site> QueueManager::regions_in_flight() {
  std::vector<Site> regions;
  for (const auto& queue : shared_queues())
    std::ranges::copy(queue->regions_in_flight(), std::back_inserter(regions));
  return regions;
}

std::vector<std::uint32_t> QueueManager::loads() const {
  std::vector<std::uint32_t> users(shared_count_.load(std::memory_order_acquire));
  for (std::size_t i = 0; i < users.size(); ++i) {
    users[i] = users_[i].load(std::memory_order_relaxed);
  }
  return users;
}

// Reserving waits for the device, so it is put off while another thread has work there.
void QueueManager::expect_overlap() {
  if (has_reserved_.load(std::memory_order_relaxed)) return;
  const std::unique_lock lock(reserving_mutex_, std::try_to_lock);
  if (!lock) return;  // The other thread's standstill keeps this one's work back.
  const Clock::time_point now = Clock::now();
  if (has_reserved_.load(std::memory_order_relaxed) || now < next_try_to_reserve_) return;
  next_try_to_reserve_ = now + std::chrono::milliseconds(1);
  has_reserved_.store(while_idle([this] { backend_.reserve_queues(); }), std::memory_order_relaxed);
}

QueueManager::Claim QueueManager::claim_idle() {
  const std::size_t count = shared_count_.load(std::memory_order_acquire);
  Users* const users = users_.data();
  for (std::size_t i = 0; i < count; ++i) {
    if (users[i].load(std::memory_order_relaxed) != 0) continue;
    std::uint32_t none = 0;
    if (users[i].compare_exchange_strong(none, 1, std::memory_order_relaxed)) return i;
  }
  return std::nullopt;
}

bool QueueManager::poll_shared(Search search) {
  const Clock::time_point start = Clock::now();
  if (search == Search::quick && start < next_sweep_.load(std::memory_order_relaxed)) return false;
  const auto queues = shared_queues();
  for (const auto& queue : queues) queue->poll();
  // Capped, as a sweep in which this thread was descheduled says nothing about its cost.
  const Clock::duration cost =
      std::min<Clock::duration>(Clock::now() - start, kDearestPoll * std::ssize(queues));
  next_sweep_.store(start + kSweepPause * cost, std::memory_order_relaxed);
  return true;
}

QueueManager::Claim QueueManager::claim_new() {
  if (shared_count_.load(std::memory_order_relaxed) == shared_.size()) return std::nullopt;
  const std::lock_guard lock(growth_mutex_);
  const std::size_t count = shared_count_.load(std::memory_order_relaxed);
  if (count == shared_.size()) return std::nullopt;
  try {
    shared_[count] = std::make_unique<TrackedQueue>(backend_.create_queue(), events_, standstill_);
  } catch (const Error&) {
    if (count == 0) throw;
    return std::nullopt;  // Sharing a queue is still possible.
  }
  stats::add(stats::Counter::queues_made);
  users_[count].store(1, std::memory_order_relaxed);
  shared_count_.store(count + 1);
  return count;
}

// A quick search goes by old counts. A queue that was seen to run dry has no users, while the rest
// still count much that has finished; filling it up to their level would give it several times its
// share.
std::uint32_t QueueManager::most_users_to_join(Search search, std::size_t count) const {
  if (!tracks_busy_queues_) return UINT32_MAX;
  std::uint32_t fewest = UINT32_MAX;
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t users = users_[i].load(std::memory_order_relaxed);
    fewest = std::min(fewest, users);
    total += users;
  }
  if (search == Search::thorough) return fewest;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): `claim_new` throws if there is no queue.
  return static_cast<std::uint32_t>((total + count - 1) / count);
}

std::size_t QueueManager::claim_busy(Search search) {
  const std::size_t count = shared_count_.load(std::memory_order_acquire);
  for (;;) {
    const std::uint32_t most = most_users_to_join(search, count);
    std::size_t index = rotation_.load(std::memory_order_relaxed);
    for (std::size_t tried = 0; tried < count; ++tried, ++index) {
      if (index >= count) index = 0;
      std::uint32_t users = users_[index].load(std::memory_order_relaxed);
      // If the count has moved, another thread may have made the same choice: look further.
      if (users <= most &&
          users_[index].compare_exchange_strong(users, users + 1, std::memory_order_relaxed)) {
        rotation_.store(index + 1, std::memory_order_relaxed);
        return index;
      }
    }
  }
}

std::unique_ptr<TrackedQueue> QueueManager::create_exclusive() {
  auto queue = std::make_unique<TrackedQueue>(backend_.create_queue(), events_, standstill_, true);
  stats::add(stats::Counter::interop_queues_made);
  const std::lock_guard lock(exclusive_mutex_);
  exclusive_queues_.push_back(queue.get());
  return queue;
}

std::vector<TrackedQueue*> QueueManager::exclusive_queues() {
  const std::lock_guard lock(exclusive_mutex_);
  return exclusive_queues_;
}

void QueueManager::poll_exclusive() {
  for (TrackedQueue* queue : exclusive_queues()) queue->poll();
}

}  // namespace sluice
