#include "runtime/loaded_program.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "check/check.h"
#include "support/address.h"
#include "support/options.h"
#include "transfer/copies.h"

namespace sluice {
namespace {

using backend::kRecordForEachTeam;

unsigned priority_of(std::string_view symbol) {
  const std::string_view digits = symbol.substr(symbol.rfind('_') + 1);
  unsigned priority = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), priority);
  return priority;
}

}  // namespace

LoadedProgram::LoadedProgram(const Program& program, Device& device, int device_count)
    : LoadedProgram(program, device, device_count, program.image_for(device.backend())) {}

LoadedProgram::LoadedProgram(const Program& program, Device& device, int device_count,
                             const backend::ElfImage& image)
    : device_(device), symbols_(image.variables()) {
  device.memory().making_room([&] {
    kernels_.clear();
    variables_.clear();
    try {
      module_ = device.backend().load(image);
    } catch (const Error& error) {
      throw error.in(program.file);
    }
    resolve(program);
  });
  const bool may_print = image.may_print();
  const bool may_allocate = check::is_on() && image.may_allocate();
  for (auto& [id, kernel] : kernels_) {
    kernel.may_print = may_print;
    kernel.may_allocate = may_allocate;
    kernel.has_sluices_library = symbols_.contains(kRecordForEachTeam);
  }
  if (program.requires_unified_memory) point_at_host_variables();
  const std::vector<AddressPair> indirects = resolve_indirect(program);
  if (device.backend().description().is_host) indirect_calls_.emplace(device.number(), indirects);
  describe_device(device_count, indirects);
  run_structors("init");
}

// All at once, because looking up a kernel loads it, which can wait for the whole device.
void LoadedProgram::resolve(const Program& program) {
  for (const auto& [id, name] : program.regions) {
    const std::optional<backend::Function> function = module_->function(name);
    if (!function) throw Error("the device image of ", program.file, " lacks the kernel ", name);
    Kernel kernel{
        .function = *function, .traits = {}, .name = name, .compilers = program.compilers};
    const auto found = symbols_.find(concat(name, "_kernel_environment"));
    if (found != symbols_.end()) {
      kernel.traits = KernelTraits::parse(found->second);
    }
    kernels_.emplace_back(id, kernel);
  }
  for (const auto& [host, bytes, name] : program.variables) {
    // The device link may drop a variable that no kernel uses; it is then mapped like any other.
    if (void* const address = module_->variable(name)) {
      variables_.push_back({.host = host, .device = address, .bytes = bytes, .name = name});
    }
  }
}

// Under unified memory, kernels reach each declare target variable through such a pointer.
void LoadedProgram::point_at_host_variables() {
  Submission submission(device_, Submission::kBlocking);
  for (const Variable& variable : variables_) {
    if (std::string_view(variable.name).ends_with("_decl_tgt_ref_ptr")) {
      submission.upload_value(variable.device, variable.host, variable.bytes);
    }
  }
  submission.finish();
}

std::vector<AddressPair> LoadedProgram::resolve_indirect(const Program& program) {
  if (program.indirects.empty()) return {};
  std::vector<Address> on_device(program.indirects.size());
  Submission submission(device_, Submission::kBlocking);
  for (std::size_t i = 0; i < on_device.size(); ++i) {
    if (void* const slot = module_->variable(program.indirects[i].name)) {
      download(submission, {.host = reinterpret_cast<std::byte*>(&on_device[i]),
                            .device = static_cast<std::byte*>(slot),
                            .bytes = kPointerBytes,
                            .attached = {}});
    }
  }
  submission.finish();

  std::vector<AddressPair> pairs;
  for (std::size_t i = 0; i < on_device.size(); ++i) {
    if (on_device[i] == 0) continue;
    const auto& [host, bytes, name] = program.indirects[i];
    if (bytes == 0) variables_.push_back({host, pointer_to(on_device[i]), 1, name});
    // An object can point at any slot of a virtual table.
    for (std::size_t slot = 0; slot < std::max(bytes, kPointerBytes); slot += kPointerBytes) {
      pairs.push_back({.host = address_of(host) + slot, .device = on_device[i] + slot});
    }
  }
  std::ranges::sort(pairs, {}, &AddressPair::host);
  return pairs;
}

void LoadedProgram::describe_device(int device_count, std::span<const AddressPair> indirects) {
  const auto& grid = device_.backend().description().grid;
  void* const address = module_->variable("__omp_rtl_device_environment");
  if (!grid || address == nullptr) return;
  DeviceEnvironment environment{.debug_kind = 0,
                                .device_count = static_cast<std::uint32_t>(device_count),
                                .device_number = static_cast<std::uint32_t>(device_.number()),
                                .dynamic_shared_bytes = options().shared_memory_bytes,
                                .clock_frequency = grid->clock_frequency,
                                .indirect_functions = nullptr,
                                .indirect_function_count = indirects.size(),
                                .hardware_parallelism = grid->resident_warps};
  Submission submission(device_, Submission::kBlocking);
  if (const std::size_t bytes = indirects.size_bytes(); bytes > 0) {
    environment.indirect_functions = reinterpret_cast<AddressPair*>(
        indirect_table_.emplace(device_.memory().allocate(bytes, backend::MemoryKind::device))
            .data());
    submission.upload_value(environment.indirect_functions, indirects.data(), bytes);
  }
  submission.upload_value(address, &environment, sizeof environment);
  if (symbols_.contains(kRecordForEachTeam)) {
    const std::uint32_t yes = 1;
    submission.upload_value(module_->variable(kRecordForEachTeam), &yes, sizeof yes);
  }
  submission.finish();
}

// A kernel calls the constructors. If no linker has gathered them, each is a variable that has its
// address, and the kernel expects the runtime to have made an array of those.
void LoadedProgram::run_structors(const char* stage) {
  const std::string array = concat("__", stage, "_array_");
  std::multimap<unsigned, void*> by_priority;
  const std::string prefix = concat(array, "object_");
  for (const auto& [name, initial_value] : symbols_) {
    if (name.starts_with(prefix)) {
      by_priority.emplace(priority_of(name), module_->variable(std::string(name)));
    }
  }
  const backend::Description& description = device_.backend().description();
  if (by_priority.empty() && !description.linker_gathers_structors) return;
  const std::optional<backend::Function> function =
      module_->function(concat(description.structor_kernel_prefix, stage));
  if (!function) return;
  Submission submission(device_, Submission::kBlocking);
  if (description.linker_gathers_structors) {
    submission.enqueue(backend::Launch{*function});
    submission.finish();
    return;
  }
  void* const start = module_->variable(concat(array, "start"));
  void* const end = module_->variable(concat(array, "end"));
  if (start == nullptr || end == nullptr) return;

  std::byte* next =
      submission.scratch(by_priority.size() * kPointerBytes, backend::MemoryKind::device);
  submission.upload_value(start, static_cast<const void*>(&next), sizeof next);
  for (const auto& entry : by_priority) {
    submission.enqueue(backend::Copy{next, entry.second, {.bytes = kPointerBytes}});
    next += kPointerBytes;
  }
  submission.upload_value(end, static_cast<const void*>(&next), sizeof next);
  submission.enqueue(backend::Launch{*function});
  submission.finish();
}

}  // namespace sluice
