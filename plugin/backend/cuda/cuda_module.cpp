#include "backend/cuda/cuda_module.h"

namespace sluice::backend::cuda {
namespace {

std::uint32_t end_of_parameters(CUfunction function) {
  const auto parameter_info = driver().parameter_info;
  if (parameter_info == nullptr) return UINT32_MAX;
  std::size_t end = 0;
  for (std::size_t index = 0, offset = 0, bytes = 0;
       parameter_info(function, index, &offset, &bytes) == CUDA_SUCCESS; ++index) {
    end = offset + bytes;
  }
  return static_cast<std::uint32_t>(end);
}

class CudaModule final : public Module {
 public:
  CudaModule(Context& context, const void* image) : context_(context) {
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
    int max_threads = 0;
    context_.check(driver().cuFuncGetAttribute(&max_threads,
                                               CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function),
                   "cuFuncGetAttribute");
    return Function{.handle = function,
                    .max_threads = static_cast<std::uint32_t>(max_threads),
                    .most_argument_bytes = end_of_parameters(function)};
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
  Context& context_;
  CUmodule module_ = nullptr;
};

}  // namespace

std::unique_ptr<Module> load_cuda_module(Context& context, const void* image) {
  return std::make_unique<CudaModule>(context, image);
}

}  // namespace sluice::backend::cuda
