#include "backend/hsa/hsa_module.h"

#include <exception>

#include "support/error.h"
#include "support/options.h"

namespace sluice::backend::hsa {
namespace {

class HsaModule final : public Module {
 public:
  explicit HsaModule(Device& device) : device_(device) {
    check(api().hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
                                          nullptr, &executable_),
          "creating an executable");
  }

  ~HsaModule() override {
    // An error may have left copies or kernels in flight, and HSA would not wait for them.
    if (is_loaded_ && std::uncaught_exceptions() > 0) return;
    api().hsa_executable_destroy(executable_);
    if (reader_) api().hsa_code_object_reader_destroy(*reader_);
    if (heap_ != nullptr) device_.memory.free(heap_);
  }

  void load(const ElfImage& image) {
    auto layouts = read_kernels(image);
    hsa_code_object_reader_t reader{};
    check(api().hsa_code_object_reader_create_from_memory(image.bytes().data(),
                                                          image.bytes().size(), &reader),
          "reading the device image");
    reader_ = reader;
    check(api().hsa_executable_load_agent_code_object(executable_, device_.gpu.agent, reader,
                                                      nullptr, nullptr),
          "loading the device image");
    check(api().hsa_executable_freeze(executable_, nullptr), "linking the device image");
    for (auto& [name, layout] : layouts) {
      const std::uint64_t descriptor =
          address_in(layout.descriptor, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT);
      if (descriptor != 0) kernels_[name] = {std::move(layout), descriptor};
    }
    give_heap();
    is_loaded_ = true;
  }

  std::optional<Function> function(const std::string& name) override {
    const auto found = kernels_.find(name);
    if (found == kernels_.end()) return std::nullopt;
    const KernelLayout& layout = found->second.layout;
    return Function{.handle = &found->second,
                    .max_threads = layout.max_threads,
                    .most_argument_bytes = layout.explicit_bytes,
                    .registers = layout.registers};
  }

  void* variable(const std::string& name) override {
    return pointer_to(address_in(name, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS));
  }

 private:
  /// Zero if there is no such symbol.
  [[nodiscard]] std::uint64_t address_in(const std::string& name,
                                         hsa_executable_symbol_info_t attribute) const {
    hsa_executable_symbol_t symbol{};
    const hsa_status_t status = api().hsa_executable_get_symbol_by_name(
        executable_, name.c_str(), &device_.gpu.agent, &symbol);
    if (status == HSA_STATUS_ERROR_INVALID_SYMBOL_NAME) return 0;
    check(status, "looking for a symbol");
    return info<std::uint64_t>(api().hsa_executable_symbol_get_info, symbol, attribute);
  }

  // These GPUs have no malloc. LLVM's device library takes memory from a range that it is given.
  void give_heap() {
    constexpr std::size_t kUsualBytes = std::size_t{64} << 20U;
    void* const description = variable("__omp_rtl_device_memory_pool");
    const std::size_t bytes = options().heap_bytes.value_or(kUsualBytes);
    if (description == nullptr || bytes == 0) return;
    heap_ = device_.memory.allocate(bytes, MemoryKind::device, device_.gpu, device_.number);
    if (heap_ == nullptr) {
      throw Error(Error::Cause::out_of_memory, "there is no room for a heap of ", bytes,
                  " bytes; lower LIBOMPTARGET_HEAP_SIZE");
    }
    const std::array<std::uint64_t, 2> range{address_of(heap_), bytes};
    check(api().hsa_memory_copy(description, range.data(), sizeof range), "describing the heap");
  }

  Device& device_;
  hsa_executable_t executable_{};
  std::optional<hsa_code_object_reader_t> reader_;
  std::map<std::string, LoadedKernel> kernels_;
  void* heap_ = nullptr;
  bool is_loaded_ = false;
};

}  // namespace

std::unique_ptr<Module> load_hsa_module(Device& device, const ElfImage& image) {
  auto module = std::make_unique<HsaModule>(device);
  module->load(image);
  return module;
}

}  // namespace sluice::backend::hsa
