#include "backend/cuda/cuda_module.h"

namespace sluice::backend::cuda {
namespace {

class CudaModule final : public Module {
 public:
  CudaModule(Context& context, const void* image, ElfImage::ParameterBytes parameter_bytes,
             std::uint32_t most_shared_bytes)
      : context_(context),
        parameter_bytes_(std::move(parameter_bytes)),
        most_shared_bytes_(most_shared_bytes) {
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
    return Function{.handle = function,
                    .max_threads = attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                    .most_argument_bytes =
                        parameters != parameter_bytes_.end() ? parameters->second : UINT32_MAX};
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

  // The allowance belongs to the function, so setting it for one launch could fail another's.
  void allow_all_shared_memory(CUfunction function) const {
    const std::uint32_t static_bytes = attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (most_shared_bytes_ <= static_bytes) return;
    context_.check(
        driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                    static_cast<int>(most_shared_bytes_ - static_bytes)),
        "allowing dynamic shared memory");
  }

  Context& context_;
  const ElfImage::ParameterBytes parameter_bytes_;
  const std::uint32_t most_shared_bytes_;
  CUmodule module_ = nullptr;
};

}  // namespace

std::unique_ptr<Module> load_cuda_module(Context& context, const ElfImage& image,
                                         std::uint32_t most_shared_bytes) {
  return std::make_unique<CudaModule>(context, image.bytes().data(), image.parameter_bytes(),
                                      most_shared_bytes);
}

std::unique_ptr<Module> load_cuda_module(Context& context, const char* ptx) {
  return std::make_unique<CudaModule>(context, ptx, ElfImage::ParameterBytes{}, 0);
}

}  // namespace sluice::backend::cuda
