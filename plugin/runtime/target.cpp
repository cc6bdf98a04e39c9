#include "runtime/target.h"

#include <algorithm>

#include "support/options.h"
#include "trace/ompt.h"

namespace sluice {

Target::Target(std::unique_ptr<backend::Backend> backend, int number, int device_count,
               HostHazards& hazards, void (*wait_for_held_tasks)())
    : device_(std::move(backend), number, wait_for_held_tasks),
      data_(device_, hazards),
      device_count_(device_count) {}

void Target::load(const std::function<std::vector<const Program*>()>& programs) {
  const std::lock_guard loading(load_mutex_);
  if (!std::exchange(streams_reserved_, true)) device_.reserve_streams(options().initial_streams);
  if (ompt::has_tool() && !std::exchange(is_known_to_tool_, true)) {
    ompt::initialize_device(device_.number(), device_.backend().description().architecture.c_str(),
                            &device_);
  }
  for (const Program* program : programs()) {
    const auto [entry, is_new] = loads_.try_emplace(program);
    if (!is_new) continue;
    Load& load = entry->second;
    try {
      load.loaded = std::make_unique<LoadedProgram>(*program, device_, device_count_);
    } catch (const Error& error) {
      load.failure = error;
      continue;
    }
    if (ompt::has_tool()) tell_tool_of(*program, load);
    if (program->requires_unified_memory) data_.share_host_memory();
    if (program->requires_unified_memory && device_.refuses_host_memory()) {
      warn(concat(program->file, " requires unified_shared_memory, but device ", device_.number(),
                  " has neither HMM nor ATS; its kernels can use only device, managed and pinned "
                  "memory"));
    }
    for (const auto& [host, device, bytes, name] : load.loaded->variables())
      data_.add_variable(host, device, bytes, name);
    const std::lock_guard lock(kernels_mutex_);
    for (const auto& [id, kernel] : load.loaded->kernels()) {
      kernels_.emplace(id, OwnedKernel{.owner = program, .kernel = &kernel});
    }
    kernel_cache_.invalidate();
  }
}

void Target::run_destructors(const Program& program) {
  const std::lock_guard loading(load_mutex_);
  const auto found = loads_.find(&program);
  if (found != loads_.end() && found->second.loaded) found->second.loaded->run_destructors();
}

void Target::unload(const Program& program) {
  const std::lock_guard loading(load_mutex_);
  data_.keep_origins();
  const auto entry = loads_.extract(&program);
  if (entry.empty() || !entry.mapped().loaded) return;
  if (entry.mapped().is_known_to_tool) ompt::unload(device_.number(), &program);
  device_.replays().graphs.invalidate();
  const LoadedProgram& loaded = *entry.mapped().loaded;
  for (const auto& variable : loaded.variables())
    data_.remove_variable(variable.host, variable.device);
  const std::lock_guard lock(kernels_mutex_);
  std::erase_if(kernels_, [&](const auto& each) { return each.second.owner == &program; });
  kernel_cache_.invalidate();
}

void Target::finalize_for_tool() {
  const std::lock_guard loading(load_mutex_);
  for (auto& [program, load] : loads_) {
    if (std::exchange(load.is_known_to_tool, false)) ompt::unload(device_.number(), program);
  }
  if (std::exchange(is_known_to_tool_, false)) ompt::finalize_device(device_.number());
}

void Target::tell_tool_of(const Program& program, Load& load) {
  const std::span<const std::byte> image = program.image_for(device_.backend()).bytes();
  ompt::load(device_.number(), program.file.c_str(), image.data(), image.size(), &program);
  load.is_known_to_tool = true;
}

const Kernel* Target::find_kernel(const void* region, const void* caller) {
  return kernel_cache_.find({region, caller}, [&]() -> const Kernel* {
    const std::shared_lock lock(kernels_mutex_);
    const auto [first, last] = kernels_.equal_range(region);
    if (first == last) return nullptr;
    const auto own = std::find_if(
        first, last, [&](const auto& each) { return each.second.owner->contains(caller); });
    return (own != last ? own : first)->second.kernel;
  });
}

Error Target::why_missing(const void* region) {
  const std::lock_guard loading(load_mutex_);
  for (const auto& [program, load] : loads_) {
    if (load.failure && std::ranges::count(program->regions, region, &Program::Region::id) > 0) {
      return *load.failure;
    }
  }
  return Error(
      "a target region belongs to no registered image; was its module linked with the same "
      "offload options that it was compiled with?");
}

}  // namespace sluice
