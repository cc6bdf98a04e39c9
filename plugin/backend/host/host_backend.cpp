#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <shared_mutex>
#include <thread>

#include "backend/host/host_module.h"
#include "backend/host/host_queue.h"
#include "backend/platform.h"
#include "sluice/sluice.h"
#include "support/address.h"
#include "support/processor.h"
#include "support/stack.h"

namespace sluice::backend {
namespace host {
namespace {

constexpr int kDeviceCount = 4;
constexpr std::size_t kLeastQueueLimit = 16;

Description describe(int ordinal) {
  Description host;
  host.name = "host CPU";
  host.architecture = processor::kName;
  host.unique_id = concat("CPU-", ordinal);
  host.elf_machine = processor::kElfMachine;
  host.memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  host.max_queues = std::clamp<std::size_t>(
      stack::affordable(stack::Use::program) / kDeviceCount, 1,
      std::max<std::size_t>(kLeastQueueLimit, std::thread::hardware_concurrency()));
  host.can_use_host_memory = true;
  host.is_host = true;
  host.foreign_runtime_id = SLUICE_IFR_HOST;
  host.foreign_runtime_name = "host";
  host.vendor_name = "unknown";
  host.native_device = ordinal;
  return host;
}

/// What is not ordinary memory. Like GPUs, the host devices share one address space.
class AddressSpace {
 public:
  void add(const void* memory, std::size_t bytes, MemoryKind kind, int device) {
    const std::lock_guard lock(mutex_);
    ranges_.insert_or_assign(
        address_of(memory),
        KnownMemory{.kind = kind, .bytes_left = bytes, .device = static_cast<std::size_t>(device)});
  }

  void remove(const void* memory) {
    const std::lock_guard lock(mutex_);
    ranges_.erase(address_of(memory));
  }

  std::optional<KnownMemory> find(const void* pointer) {
    const std::shared_lock lock(mutex_);
    const auto next = ranges_.upper_bound(address_of(pointer));
    if (next == ranges_.begin()) return std::nullopt;
    const auto& [begin, range] = *std::prev(next);
    const std::size_t offset = address_of(pointer) - begin;
    if (offset >= range.bytes_left) return std::nullopt;
    return KnownMemory{
        .kind = range.kind, .bytes_left = range.bytes_left - offset, .device = range.device};
  }

 private:
  std::shared_mutex mutex_;
  std::map<Address, KnownMemory> ranges_;  // Guarded by mutex_.
};

class HostBackend final : public Backend {
 public:
  explicit HostBackend(int ordinal) : description_(describe(ordinal)), immediate_(ordinal) {}

  [[nodiscard]] const Description& description() const override { return description_; }

  [[nodiscard]] unsigned fit(const ElfImage& image) const override {
    return image.machine() == processor::kElfMachine ? 1 : 0;
  }

  std::unique_ptr<Module> load(const ElfImage& image) override { return load_host_module(image); }

  // The thread starts here, since only now can the caller still share another queue instead.
  std::unique_ptr<Queue> create_queue() override {
    auto queue = std::make_unique<HostQueue>(immediate_);
    queue->start();
    return queue;
  }

  Executor* immediate() override { return Shuffle::asks_for_queue() ? nullptr : &immediate_; }

  std::unique_ptr<Event> create_event(Timing timing) override { return create_host_event(timing); }

  std::unique_ptr<Graph> create_graph(const Graph::Nodes& nodes) override {
    return std::make_unique<Graph>(nodes);
  }

  const Launch* store_kernel() override { return &Immediate::store_kernel(); }

  const char* why_no_kernel_times() override { return nullptr; }

  void* allocate(std::size_t bytes, MemoryKind kind) override {
    void* memory = nullptr;
    if (posix_memalign(&memory, kAlignment, bytes) != 0) return nullptr;
    addresses_.add(memory, bytes, kind, static_cast<int>(description_.native_device));
    return memory;
  }

  void free(void* memory, MemoryKind /*kind*/) noexcept override {
    addresses_.remove(memory);
    std::free(memory);
  }

  std::size_t free_bytes(MemoryKind /*kind*/) override { return free_host_bytes(); }

  std::optional<KnownMemory> classify(const void* pointer) override {
    return addresses_.find(pointer);
  }

  bool try_pin(void* memory, std::size_t bytes) override {
    addresses_.add(memory, bytes, MemoryKind::pinned, static_cast<int>(description_.native_device));
    return true;
  }

  void unpin(void* memory) noexcept override { addresses_.remove(memory); }

  PeerAccess enable_peer_access(void* /*other_context*/) override {
    return PeerAccess::kernels_too;
  }

 private:
  const Description description_;
  Immediate immediate_;
  AddressSpace& addresses_ = immortal<AddressSpace>();
};

}  // namespace
}  // namespace host

Backends host_devices() {
  Backends devices;
  for (int ordinal = 0; ordinal < host::kDeviceCount; ++ordinal) {
    devices.push_back(std::make_unique<host::HostBackend>(ordinal));
  }
  return devices;
}

}  // namespace sluice::backend
