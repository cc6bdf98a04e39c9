#include "device/device.h"

#include "support/options.h"

namespace sluice {
namespace {

using backend::Library;
using backend::MemoryKind;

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
      activity_(*backend_, number),
      handles_{handle_pool(*backend_, Library::blas), handle_pool(*backend_, Library::solver)},
      memory_(
          *backend_, number, queues_,
          {.wait_for_held_tasks = wait_for_held_tasks, .empty_caches = [this] { empty_caches(); }}),
      queues_(*backend_, options().max_queues.value_or(backend_->description().max_queues)),
      streams_(queues_) {}

// Work in flight keeps streams, which have to go back before their pool does.
Device::~Device() {
  or_fatal([this] { queues_.drain(); });
}

bool Device::refuses_host_memory() const {
  return !backend_->description().can_use_host_memory &&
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
  return peer_access(other) != backend::PeerAccess::nothing;
}

Device* Device::unreachable_owner(const backend::KnownMemory& memory) {
  Device& owner = memory.kind == MemoryKind::device ? owner_of(memory) : *this;
  return &owner == this || peer_access(owner) == backend::PeerAccess::kernels_too ? nullptr
                                                                                  : &owner;
}

void Device::warn_if_unreachable(const backend::KnownMemory& memory, const Site& region) {
  const Device* const owner = unreachable_owner(memory);
  if (owner == nullptr || peer(*owner).has_warned.test_and_set(std::memory_order_relaxed)) return;
  warn(concat(region.describe(), ": a pointer leads to memory of device ", owner->number_,
              ", which device ", number_, " cannot reach"));
}

backend::PeerAccess Device::peer_access(Device& other) {
  Peer& known = peer(other);
  if (options().peer_access && !known.is_known.load(std::memory_order_acquire)) {
    known.access.store(backend_->enable_peer_access(other.backend_->native_context()),
                       std::memory_order_release);
    known.is_known.store(true, std::memory_order_release);
  }
  return known.access.load(std::memory_order_acquire);
}

void Device::reserve_streams(std::size_t count) {
  std::vector<std::shared_ptr<Stream>> streams(count);
  for (auto& stream : streams) stream = streams_.acquire(QueueManager::Search::quick);
}

void Device::empty_caches() {
  replays_.graphs.trim();
  backend_->unless_gated([this] {
    for (HandlePool& pool : handles_) pool.trim();
  });
}

}  // namespace sluice
