#include "backend/cuda/cuda_module.h"

namespace sluice::backend::cuda {
namespace {

class CudaModule final : public Module {
 public:
  CudaModule(Context& context, const void* image, ElfImage::ParameterBytes parameter_bytes,
             const Multiprocessors& multiprocessors)
      : context_(context),
        parameter_bytes_(std::move(parameter_bytes)),
        multiprocessors_(multiprocessors) {
    const Context::Current current(context_);
    context_.check(driver().cuModuleLoadData(&module_, image), "loading the device image");
  }

  ~CudaModule() override {
    const Context::Current current(context_);
    driver().cuModuleUnload(module_);
  }

  std::optional<Function> function(const std::string& name) override {
    const Context::Current current(context_);
    CUfunction function = nullptr;
    const CUresult result = driver().cuModuleGetFunction(&function, module_, name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) return std::nullopt;
    context_.check(result, "cuModuleGetFunction");
    allow_all_shared_memory(function);
    const auto parameters = parameter_bytes_.find(name);
    const std::uint32_t max_threads = attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    return Function{
        .handle = function,
        .max_threads = max_threads,
        .most_argument_bytes =
            parameters != parameter_bytes_.end() ? parameters->second : UINT32_MAX,
        .resident_threads = resident_threads(function, max_threads),
        .registers = static_cast<std::uint16_t>(attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS))};
  }

  void* variable(const std::string& name) override {
    const Context::Current current(context_);
    CUdeviceptr address = 0;
    const CUresult result = driver().cuModuleGetGlobal(&address, nullptr, module_, name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) return nullptr;
    context_.check(result, "cuModuleGetGlobal");
    return pointer_to(address);
  }

 private:
  [[nodiscard]] std::uint32_t attribute(CUfunction function, CUfunction_attribute which) const {
    int value = 0;
    context_.check(driver().cuFuncGetAttribute(&value, which, function), "cuFuncGetAttribute");
    return static_cast<std::uint32_t>(value);
  }

  // Registers are what limits most kernels, so teams of another size come to much the same.
  [[nodiscard]] std::uint32_t resident_threads(CUfunction function,
                                               std::uint32_t max_threads) const {
    const std::uint32_t threads = std::min(max_threads, 128U);
    int teams = 0;
    context_.check(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
                       &teams, function, static_cast<int>(threads), 0),
                   "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    return static_cast<std::uint32_t>(teams) * threads * multiprocessors_.count;
  }

  // The allowance belongs to the function, so setting it for one launch could fail another's.
  void allow_all_shared_memory(CUfunction function) const {
    const std::uint32_t static_bytes = attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (multiprocessors_.most_shared_bytes <= static_bytes) return;
    context_.check(driver().cuFuncSetAttribute(
                       function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                       static_cast<int>(multiprocessors_.most_shared_bytes - static_bytes)),
                   "allowing dynamic shared memory");
  }

  Context& context_;
  const ElfImage::ParameterBytes parameter_bytes_;
  const Multiprocessors multiprocessors_;
  CUmodule module_ = nullptr;
};

}  // namespace

std::unique_ptr<Module> load_cuda_module(Context& context, const ElfImage& image,
                                         const Multiprocessors& multiprocessors) {
  return std::make_unique<CudaModule>(context, image.bytes().data(), image.parameter_bytes(),
                                      multiprocessors);
}

}  // namespace sluice::backend::cuda
