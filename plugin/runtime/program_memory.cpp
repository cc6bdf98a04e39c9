#include "runtime/program_memory.h"

#include "check/construct.h"
#include "support/fork.h"
#include "trace/ompt.h"

namespace sluice {

using backend::MemoryKind;

void* ProgramMemory::allocate(Device& device, std::size_t bytes, MemoryKind kind) {
  ompt::DataOperation observed(ompt::DataOperation::Kind::allocate, {}, {nullptr, device.number()},
                               bytes);
  std::optional<Buffer> buffer;
  const auto take = [&] { buffer.emplace(device.memory().take(bytes, kind)); };
  if (!has_memory_for([&] { static_cast<void>(device.memory().claim(take)); }) || !buffer)
    return nullptr;
  buffer->expose();
  void* const memory = buffer->data();
  observed.allocated(memory);
  const std::lock_guard lock(allocations_mutex_);
  const auto [added, is_new] =
      allocations_.try_emplace(memory, Allocation{std::move(*buffer), kind, &device, bytes});
  if (!is_new) {
    throw Error("memory at ", memory, " came from OpenMP but was freed by something else, such as ",
                device.backend().description().free_function);
  }
  if (check::is_on()) {
    const check::Space space = kind == MemoryKind::device ? check::kAllocated : check::kHost;
    check::blocks::add(std::make_shared<check::Block>(check::Block::Kind::allocation, &device,
                                                      address_of(memory), bytes, space,
                                                      address_of(memory)));
  }
  if (kind != MemoryKind::device) added->second.obstacle.emplace(run_ahead::Reason::host_memory);
  if (kind == MemoryKind::shared) shared_.fetch_add(1, std::memory_order_relaxed);
  return memory;
}

bool ProgramMemory::try_free(void* memory) {
  run_ahead::wait();
  std::unique_lock lock(allocations_mutex_);
  auto allocation = allocations_.extract(memory);
  lock.unlock();
  if (!allocation) return false;
  if (check::is_on()) check::release_block(address_of(memory));
  const Allocation& freed = allocation.mapped();
  Device& device = *freed.device;
  if (freed.kind == MemoryKind::shared) shared_.fetch_sub(1, std::memory_order_relaxed);
  ompt::DataOperation::raise(ompt::DataOperation::Kind::free, {memory, device.number()}, {},
                             freed.bytes);
  allocation = {};
  // A forked child, and a program that has reset the device, may still free what they have.
  if (device.memory().wants_trim() && !in_forked_child() && !device.backend().was_reset())
    device.memory().trim_if_idle();
  return true;
}

void ProgramMemory::pin(Device& device, void* memory, std::size_t bytes) {
  const Address begin = address_of(memory);
  const std::lock_guard lock(pins_mutex_);
  const auto next = pins_by_end_.upper_bound(begin);
  if (next != pins_by_end_.end() && next->second.begin < begin + bytes) {
    auto& [end, other] = *next;
    if (begin < other.begin || end < begin + bytes) {
      throw Error(Error::Cause::bad_argument, bytes, " bytes at ", memory, " partly overlap the ",
                  end - other.begin, " locked bytes at ", pointer_to(other.begin));
    }
    ++other.count;
    return;
  }
  backend::Backend& backend = device.backend();
  if (const auto known = backend.classify(memory); known && bytes <= known->bytes_left) return;
  if (!backend.try_pin(memory, bytes)) {
    throw Error(Error::Cause::bad_argument, "device ", device.number(), " refuses to pin ", bytes,
                " bytes at ", memory);
  }
  pins_by_end_.emplace(begin + bytes, Pin{.begin = begin, .backend = &backend, .count = 1});
}

void ProgramMemory::unpin(void* memory) {
  const std::lock_guard lock(pins_mutex_);
  const auto found = pins_by_end_.upper_bound(address_of(memory));
  if (found == pins_by_end_.end() || found->second.begin > address_of(memory)) return;
  Pin& pinned = found->second;
  if (--pinned.count > 0) return;
  pinned.backend->unpin(pointer_to(pinned.begin));
  pins_by_end_.erase(found);
}

}  // namespace sluice
