#include "device/loaded_program.h"

#include <charconv>
#include <map>

#include "device/transfer.h"

namespace sluice {
namespace {

/// `__omp_rtl_device_environment`, which the GPU's OpenMP library reads.
struct DeviceEnvironment {
  std::uint32_t debug_kind = 0;
  std::uint32_t device_count = 0;
  std::uint32_t device_number = 0;
  std::uint32_t dynamic_shared_bytes = 0;
  std::uint64_t clock_frequency = 1'000'000'000;
  void* indirect_functions = nullptr;
  std::uint64_t indirect_function_count = 0;
  std::uint64_t hardware_parallelism = 0;
};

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
  if (symbols_.contains("__llvm_rpc_client")) {
    throw Error(program.file,
                " uses the GPU libc's calls to the host, which Sluice does not serve");
  }
  module_ = device.backend().load(image);
  resolve(program);
  describe_device(device_count);
  run_structors("nvptx$device$init", "__init_array_");
}

// All at once, because looking up a kernel loads it, which can wait for the whole device.
void LoadedProgram::resolve(const Program& program) {
  for (const auto& [id, name] : program.regions) {
    const std::optional<backend::Function> function = module_->function(name);
    if (!function) throw Error("the device image of ", program.file, " lacks the kernel ", name);
    Kernel kernel{.function = *function, .traits = {}};
    if (const auto found = symbols_.find(name + "_kernel_environment"); found != symbols_.end()) {
      kernel.traits = KernelTraits::parse(found->second);
    }
    kernels_.emplace_back(id, kernel);
  }
  for (const auto& [host, bytes, name] : program.variables) {
    // The device link may drop a variable that no kernel uses; it is then mapped like any other.
    if (void* const address = module_->variable(name)) {
      variables_.push_back({.host = host, .device = address, .bytes = bytes});
    }
  }
}

void LoadedProgram::describe_device(int device_count) {
  const auto& grid = device_.backend().description().grid;
  void* const address = module_->variable("__omp_rtl_device_environment");
  if (!grid || address == nullptr) return;
  const DeviceEnvironment environment{.device_count = static_cast<std::uint32_t>(device_count),
                                      .device_number = static_cast<std::uint32_t>(device_.number()),
                                      .hardware_parallelism = grid->resident_warps};
  Submission submission(device_, Submission::Mode::blocking);
  upload_value(submission, address, &environment, sizeof environment);
  submission.finish();
}

// NVPTX has no linker to gather constructors. Each is a variable that holds its address, and the
// kernel that calls them expects the runtime to have made an array of those.
void LoadedProgram::run_structors(const char* kernel, std::string_view array) {
  std::multimap<unsigned, void*> by_priority;
  const std::string prefix = concat(array, "object_");
  for (const auto& [name, initial_value] : symbols_) {
    if (name.starts_with(prefix)) {
      by_priority.emplace(priority_of(name), module_->variable(std::string(name)));
    }
  }
  if (by_priority.empty()) return;
  const std::optional<backend::Function> function = module_->function(kernel);
  void* const start = module_->variable(concat(array, "start"));
  void* const end = module_->variable(concat(array, "end"));
  if (!function || start == nullptr || end == nullptr) return;

  Submission submission(device_, Submission::Mode::blocking);
  Stream& stream = *submission.stream();
  std::byte* next =
      submission.scratch(by_priority.size() * sizeof(void*), backend::MemoryKind::device);
  upload_value(submission, start, static_cast<const void*>(&next), sizeof next);
  for (const auto& entry : by_priority) {
    stream.submit([&](backend::Queue& queue) { queue.copy(next, entry.second, sizeof(void*)); });
    next += sizeof(void*);
  }
  upload_value(submission, end, static_cast<const void*>(&next), sizeof next);
  stream.submit([&](backend::Queue& queue) { queue.launch(*function, {}, {}); });
  submission.finish();
}

}  // namespace sluice
