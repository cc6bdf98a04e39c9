#include "mapping/target.h"

#include <algorithm>

namespace sluice {

Target::Target(std::unique_ptr<backend::Backend> backend, int number, int device_count,
               HostHazards& hazards)
    : device_(std::move(backend), number), data_(device_, hazards), device_count_(device_count) {}

void Target::load(const std::function<std::vector<const Program*>()>& programs) {
  const std::lock_guard loading(load_mutex_);
  for (const Program* program : programs()) {
    const auto [entry, is_new] = loads_.try_emplace(program);
    if (!is_new) continue;
    Load& load = entry->second;
    try {
      load.loaded = std::make_unique<LoadedProgram>(*program, device_, device_count_);
    } catch (const Error& error) {
      load.failure = error.what();
      continue;
    }
    for (const auto& [host, device, bytes] : load.loaded->variables()) {
      data_.add_variable(host, device, bytes);
    }
    const std::lock_guard lock(kernels_mutex_);
    kernels_.insert(load.loaded->kernels().begin(), load.loaded->kernels().end());
  }
}

void Target::run_destructors(const Program& program) {
  const std::lock_guard loading(load_mutex_);
  const auto found = loads_.find(&program);
  if (found != loads_.end() && found->second.loaded) found->second.loaded->run_destructors();
}

void Target::unload(const Program& program) {
  const std::lock_guard loading(load_mutex_);
  const auto entry = loads_.extract(&program);
  if (entry.empty() || !entry.mapped().loaded) return;
  const LoadedProgram& loaded = *entry.mapped().loaded;
  for (const auto& variable : loaded.variables()) {
    data_.remove_variable(variable.host, variable.device);
  }
  const std::lock_guard lock(kernels_mutex_);
  // A region in an inline function has one id, but a kernel in each module that uses it.
  for (const auto& [id, kernel] : loaded.kernels()) {
    auto at = kernels_.equal_range(id).first;
    while (at->second.function.handle != kernel.function.handle) ++at;
    kernels_.erase(at);
  }
}

std::optional<Kernel> Target::find_kernel(const void* region) {
  const std::shared_lock lock(kernels_mutex_);
  const auto found = kernels_.find(region);
  return found == kernels_.end() ? std::nullopt : std::optional(found->second);
}

std::string Target::why_missing(const void* region) {
  const std::lock_guard loading(load_mutex_);
  for (const auto& [program, load] : loads_) {
    if (std::ranges::count(program->regions, region, &Program::Region::id) > 0) return load.failure;
  }
  return "a target region belongs to no registered image; was its module linked with the same "
         "offload options that it was compiled with?";
}

void* Target::allocate(std::size_t bytes, backend::MemoryKind kind) {
  try {
    Buffer buffer = device_.allocate(bytes, kind);
    void* const memory = buffer.data();
    const std::lock_guard lock(allocations_mutex_);
    allocations_.emplace(memory, Allocation{.buffer = std::move(buffer), .kind = kind});
    if (kind == backend::MemoryKind::shared)
      shared_allocations_.fetch_add(1, std::memory_order_relaxed);
    return memory;
  } catch (const Error& error) {
    if (error.cause() != Error::Cause::out_of_memory) throw;
    return nullptr;
  }
}

void Target::free(void* memory) {
  std::unique_lock lock(allocations_mutex_);
  const auto allocation = allocations_.extract(memory);
  lock.unlock();
  if (allocation.empty()) {
    throw Error("cannot free ", memory, ": it is not a live allocation of device ",
                device_.number());
  }
  if (allocation.mapped().kind == backend::MemoryKind::shared) {
    shared_allocations_.fetch_sub(1, std::memory_order_relaxed);
  }
}

}  // namespace sluice
