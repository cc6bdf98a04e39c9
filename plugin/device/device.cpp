#include "device/device.h"

#include "support/options.h"

namespace sluice {
namespace {

using backend::Library;
using backend::MemoryKind;

// The host does not refuse memory when it runs out, but swaps or kills the process.
constexpr std::size_t kMostHostBytesInFlight = std::size_t{1} << 30;

// Other threads may take what comes back to the pools.
constexpr int kAllocationAttempts = 8;

MemoryPool memory_pool(backend::Backend& backend, MemoryKind kind) {
  const std::optional<std::size_t> limit = options().memory_limit_mib;
  return {backend, kind, options().memory_cache_mib << 20U,
          limit && kind == MemoryKind::device ? *limit << 20U : SIZE_MAX};
}

template <class Allocate>
std::optional<Buffer> unless_out_of_memory(const Allocate& allocate) {
  std::optional<Buffer> buffer;
  return has_memory_for([&] { buffer.emplace(allocate()); }) ? std::move(buffer) : std::nullopt;
}

HandlePool handle_pool(backend::Backend& backend, Library library) {
  return HandlePool([&backend, library] {
    auto handle = backend.create_handle(library);
    stats::add(stats::Counter::library_handles_made);
    return handle;
  });
}

}  // namespace

Device::Device(std::unique_ptr<backend::Backend> backend, int number, void (*wait_for_held_tasks)())
    : backend_(std::move(backend)),
      number_(number),
      wait_for_held_tasks_(wait_for_held_tasks),
      activity_(*backend_, number),
      memory_{memory_pool(*backend_, MemoryKind::device),
              memory_pool(*backend_, MemoryKind::pinned),
              memory_pool(*backend_, MemoryKind::shared)},
      handles_{handle_pool(*backend_, Library::cublas), handle_pool(*backend_, Library::cusolver)},
      queues_(*backend_, options().max_queues.value_or(backend_->description().max_queues)),
      streams_(queues_) {}

// Work in flight holds streams, which have to go back before their pool does.
Device::~Device() {
  or_fatal([this] { drain(); });
}

bool Device::refuses_host_memory() const {
  return !backend_->description().reaches_host_memory &&
         options().unified_memory == UnifiedMemory::check;
}

void Device::set_all_devices(const std::vector<Device*>& all) {
  peers_ = std::vector<Peer>(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) peers_[i].device = all[i];
}

Device& Device::owner_of(const backend::KnownMemory& memory) {
  return memory.device < peers_.size() ? *peers_[memory.device].device : *this;
}

// Setting up peer access may wait for both devices, and a copy can do without.
bool Device::can_copy_from(Device& other) {
  if (&other == this) return true;
  const auto is_gated = [](const Device& device) { return !device.backend_->unless_gated([] {}); };
  if (!peer(other).is_known.load(std::memory_order_acquire) && (is_gated(*this) || is_gated(other)))
    return false;
  return reach(other) != backend::Reach::nothing;
}

Device* Device::unreachable_owner(const backend::KnownMemory& memory) {
  Device& owner = memory.kind == MemoryKind::device ? owner_of(memory) : *this;
  return &owner == this || reach(owner) == backend::Reach::kernels_too ? nullptr : &owner;
}

void Device::warn_if_unreachable(const backend::KnownMemory& memory, const Site& region) {
  const Device* const owner = unreachable_owner(memory);
  if (owner == nullptr || peer(*owner).has_warned.test_and_set(std::memory_order_relaxed)) return;
  warn(concat(region.describe(), ": a pointer leads to memory of device ", owner->number_,
              ", which device ", number_, " cannot reach"));
}

backend::Reach Device::reach(Device& other) {
  Peer& known = peer(other);
  if (options().peer_access && !known.is_known.load(std::memory_order_acquire)) {
    known.reach.store(backend_->reach(other.backend_->native_context()), std::memory_order_release);
    known.is_known.store(true, std::memory_order_release);
  }
  return known.reach.load(std::memory_order_acquire);
}

std::optional<Buffer> Device::try_allocate(std::size_t bytes, MemoryKind kind) {
  MemoryPool& pool = memory_[static_cast<std::size_t>(kind)];
  if (bytes > PTRDIFF_MAX) return std::nullopt;
  if (auto idle = pool.try_reuse(bytes)) return idle;
  if (holds_much_host_memory(kind)) return std::nullopt;
  return unless_out_of_memory([&] { return pool.allocate(bytes); });
}

Buffer Device::allocate(std::size_t bytes, MemoryKind kind) {
  if (auto buffer = try_allocate(bytes, kind)) return std::move(*buffer);
  stats::add(stats::Counter::waits_for_memory);
  const auto index = static_cast<std::size_t>(kind);
  MemoryPool& pool = memory_[index];
  for (int attempt = 0; attempt < kAllocationAttempts; ++attempt) {
    drain();
    lasting_bytes_[index].store(pool.lent_bytes(), std::memory_order_relaxed);
    if (auto buffer = unless_out_of_memory([&] { return pool.allocate(bytes); })) {
      return std::move(*buffer);
    }
    for (MemoryPool& each : memory_) each.trim();
  }
  throw Error(Error::Cause::out_of_memory, "device ", number_, " is out of ",
              kind == MemoryKind::pinned ? "pinned " : "", "memory: Sluice holds ",
              pool.held_bytes(), " bytes, ", pool.free_bytes(), " are free, and ", bytes,
              " more are needed");
}

Rationing::Pass Device::with_all_memory(const std::function<void()>& work) {
  stats::add(stats::Counter::waits_for_memory);
  wait_for_held_tasks_();
  return rationing_.alone([&] {
    drain();
    work();
  });
}

bool Device::holds_much_host_memory(MemoryKind kind) {
  if (kind != MemoryKind::pinned && !backend_->description().is_host) return false;
  const auto index = static_cast<std::size_t>(kind);
  const std::size_t lent = memory_[index].lent_bytes();
  const std::size_t lasting = lasting_bytes_[index].load(std::memory_order_relaxed);
  if (lent < lasting) lasting_bytes_[index].store(lent, std::memory_order_relaxed);
  return lent > lasting + kMostHostBytesInFlight;
}

void Device::reserve_streams(std::size_t count) {
  std::vector<std::shared_ptr<Stream>> streams(count);
  for (auto& stream : streams) stream = streams_.acquire(QueueManager::Search::quick);
}

void Device::release_idle_resources() {
  drain();
  for (MemoryPool& pool : memory_) pool.trim();
  graphs_.trim();
  backend_->unless_gated([this] {
    for (HandlePool& pool : handles_) pool.trim();
  });
}

}  // namespace sluice
