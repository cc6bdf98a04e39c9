#include "backend/cuda/cuda_module.h"

namespace sluice::backend::cuda {
namespace {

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
    return Function{.handle = function, .max_threads = static_cast<std::uint32_t>(max_threads)};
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
