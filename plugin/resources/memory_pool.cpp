#include "resources/memory_pool.h"

#include <algorithm>
#include <cassert>

#include "support/backoff.h"
#include "support/error.h"
#include "support/stats.h"

namespace sluice {
namespace {

constexpr std::size_t kUsualBytesInFlight = std::size_t{1} << 30;
// Less than this beyond the cache is not worth a wait for the device.
constexpr std::size_t kTolerableExcess = std::size_t{512} << 20;
constexpr std::size_t kMostExposedBlocks = 4096;

}  // namespace

Buffer::~Buffer() {
  if (pool_ != nullptr) or_fatal([this] { pool_->take_back(std::move(used_)); });
}

void Buffer::keep_until(Mark use) const {
  if (use.known_reached()) return;
  const std::lock_guard lock(pool_->mutex_);
  used_.uses.add(use);
}

void Buffer::expose() const {
  if (!pool_->backend_.description().free_waits) return;
  const std::lock_guard lock(pool_->mutex_);
  used_.is_exposed = true;
}

MemoryPool::MemoryPool(backend::Backend& backend, backend::MemoryKind kind, Limits limits)
    : backend_(backend),
      kind_(kind),
      limits_{.cache_bytes = limits.threshold > 0 ? limits.cache_bytes : 0,
              .most_bytes = limits.most_bytes,
              .threshold = limits.threshold},
      segments_(std::min(limits.most_bytes, backend.description().memory_bytes)) {}

MemoryPool::~MemoryPool() {
  segments_.for_each([this](std::span<std::byte> memory) { backend_.free(memory.data(), kind_); });
}

std::optional<Buffer> MemoryPool::try_allocate(std::size_t bytes, TrackedQueue* queue,
                                               std::size_t alignment) {
  if (bytes > PTRDIFF_MAX) return std::nullopt;
  bytes = std::max<std::size_t>(bytes, 1);
  Lock lock(mutex_);
  const Segments::Size size =
      is_pooled() ? segments_.size_for(std::max(bytes, alignment)) : Segments::Size{bytes, bytes};
  if (queue != nullptr && is_pooled()) {
    if (auto used = in_flight_.take_behind(*queue, size.block)) return lend(std::move(*used));
  }
  std::optional<Segments::Block> block = reuse(size);
  if (!block) block = grow(size, lock);
  if (!block) return std::nullopt;
  // A small block in a slab that is in use anyway adds nothing that is worth a wait.
  if (Segments::is_alone(*block) && in_flight_.shared_bytes() > most_in_flight())
    is_crowded_.store(true, std::memory_order_relaxed);
  return lend({.block = *block});
}

void MemoryPool::wait_for_room() {
  for (const Backoff backoff;; backoff.pause()) {
    Lock lock(mutex_);
    collect();
    if (in_flight_.shared_bytes() <= most_in_flight() / 2) {
      is_crowded_.store(false, std::memory_order_relaxed);
      return;
    }
    const MarkSet uses = in_flight_.next_uses();
    lock.unlock();
    // All are asked, since the oldest may be the last to finish.
    for (const Mark use : uses) static_cast<void>(use.reached());
  }
}

void MemoryPool::wait_for_all() {
  Lock lock(mutex_);
  const MarkSet uses = in_flight_.all_uses();
  lock.unlock();
  for (const Mark use : uses) use.wait();
}

void MemoryPool::trim(std::optional<std::size_t> cache_bytes) {
  const std::size_t most_idle = cache_bytes.value_or(limits_.cache_bytes);
  const std::lock_guard trimming(trim_mutex_);
  backend_.unless_gated([&] {
    wait_for_program();
    Lock lock(mutex_);
    while (idle_bytes() > most_idle && segments_.any_idle()) {
      const std::span<std::byte> memory = segments_.remove_idle(most_idle);
      contained_.invalidate();
      lent_ += memory.size();
      lock.unlock();
      backend_.free(memory.data(), kind_);
      lock.lock();
      lent_ -= memory.size();
      total_ -= memory.size();
    }
    needless_growth_ = 0;
    needs_trim_.store(false, std::memory_order_relaxed);
    update_wants_trim();
  });
}

void MemoryPool::skip_trim() {
  const std::lock_guard lock(mutex_);
  owes_wait_ = false;
  update_wants_trim();
}

bool MemoryPool::reuse_exposed_at_risk() {
  const std::lock_guard lock(mutex_);
  collect();
  for (const Segments::Block block : exposed_) segments_.put_back(block);
  return !std::exchange(exposed_, {}).empty();
}

std::size_t MemoryPool::total_bytes() {
  const std::lock_guard lock(mutex_);
  return total_;
}

std::size_t MemoryPool::free_bytes() {
  return std::min(backend_.free_bytes(kind_), limits_.most_bytes - total_bytes());
}

std::optional<std::size_t> MemoryPool::bytes_left_in_block(const void* address) {
  const std::lock_guard lock(mutex_);
  return segments_.bytes_left_in_block(address);
}

bool MemoryPool::contains(const void* address) {
  return contained_.find({address}, [&] { return bytes_left_in_block(address).has_value(); });
}

void MemoryPool::take_back(UsedBlock used) {
  used.uses.drop_known_reached();
  const std::lock_guard lock(mutex_);
  assert(used.block.bytes() <= lent_);
  lent_ -= used.block.bytes();
  owes_wait_ |= used.is_exposed && used.block.bytes() > limits_.threshold;
  if (used.uses.empty() && used.block.bytes() > std::max(limits_.cache_bytes, kTolerableExcess))
    has_new_excess_.store(true, std::memory_order_relaxed);
  used.uses.empty() ? make_idle(used) : in_flight_.add(std::move(used));
  update_wants_trim();
}

void MemoryPool::wait_for_program() {
  Lock lock(mutex_);
  collect();
  owes_wait_ = false;
  const std::vector<Segments::Block> blocks = std::exchange(exposed_, {});
  if (blocks.empty()) return;
  lock.unlock();
  const bool has_waited = backend_.try_wait_for_all_work();
  lock.lock();
  for (const Segments::Block block : blocks)
    has_waited ? segments_.put_back(block) : exposed_.push_back(block);
}

std::optional<Segments::Block> MemoryPool::reuse(Segments::Size size) {
  // Collecting asks every queue, which is not worth it while a slab has room.
  if (size.block < size.segment) {
    if (const auto block = segments_.try_take(size)) return block;
  }
  collect();
  return is_pooled() ? segments_.try_take(size) : std::nullopt;
}

std::optional<Segments::Block> MemoryPool::grow(Segments::Size size, Lock& lock) {
  if (size.segment > limits_.most_bytes - total_) return std::nullopt;
  total_ += size.segment;
  lent_ += size.segment;
  lock.unlock();
  void* memory = nullptr;
  std::exception_ptr failure;
  try {
    memory = backend_.allocate(size.segment, kind_);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  lock.lock();
  const bool is_needless = idle_bytes() > limits_.cache_bytes;
  lent_ -= size.segment;
  if (memory == nullptr) {
    total_ -= size.segment;
    if (failure) std::rethrow_exception(failure);
    return std::nullopt;
  }
  if (is_needless) {
    if (needless_growth_ > kTolerableExcess) needs_trim_.store(true, std::memory_order_relaxed);
    needless_growth_ += size.segment;
  }
  stats::add(stats::Counter::pool_growths);
  contained_.invalidate();
  return segments_.add(static_cast<std::byte*>(memory), size);
}

Buffer MemoryPool::lend(UsedBlock used) {
  lent_ += used.block.bytes();
  assert(lent_ + in_flight_.bytes() <= total_ && total_ <= limits_.most_bytes);
  return {*this, std::move(used)};
}

void MemoryPool::collect() {
  in_flight_.collect([this](const UsedBlock& used) { make_idle(used); });
}

void MemoryPool::make_idle(const UsedBlock& used) {
  used.is_exposed ? exposed_.push_back(used.block) : segments_.put_back(used.block);
}

// What is in flight counts too, since nobody tells the pool when that has finished.
void MemoryPool::update_wants_trim() {
  const bool could_free = segments_.any_idle() || !exposed_.empty() || in_flight_.bytes() > 0;
  wants_trim_.store(owes_wait_ || exposed_.size() > kMostExposedBlocks ||
                        (could_free && total_ - lent_ > limits_.cache_bytes),
                    std::memory_order_relaxed);
}

// A GPU refuses memory when it runs out, so it can have room for two constructs of any size to
// overlap. The host swaps or kills the process instead.
std::size_t MemoryPool::most_in_flight() const {
  const bool is_hosts = kind_ != backend::MemoryKind::device || backend_.description().is_host;
  return kUsualBytesInFlight + (is_hosts ? 0 : 2 * in_flight_.largest_addition());
}

}  // namespace sluice
