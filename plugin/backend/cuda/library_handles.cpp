#include "backend/cuda/library_handles.h"

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "support/bound_once.h"
#include "support/error.h"

namespace sluice::backend::cuda {
namespace {

/// The two libraries of one major release of CUDA.
struct Release {
  const char* cublas;
  const char* cusolver;

  [[nodiscard]] bool is_in_process() const {
    return SharedLibrary::if_loaded(cublas) || SharedLibrary::if_loaded(cusolver);
  }
};

constexpr Release kCuda13{"libcublas.so.13", "libcusolver.so.12"};
constexpr Release kCuda12{"libcublas.so.12", "libcusolver.so.11"};

/// 12 for a driver that serves CUDA 12.8.
int driver_release() {
  int version = 0;
  driver().cuDriverGetVersion(&version);
  return version / 1000;
}

/// CUDA 13 needs a driver of its own release, and has no code for GPUs before sm_75.
bool can_run_cuda_13() {
  int count = 0;
  driver().cuDeviceGetCount(&count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    CUdevice device = 0;
    int major = 0;
    int minor = 0;
    driver().cuDeviceGet(&device, ordinal);
    driver().cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    driver().cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    if ((10 * major) + minor < 75) return false;
  }
  return driver_release() >= 13;
}

/// The better release comes first. The order is settled once, so that both libraries follow it.
const std::array<Release, 2>& releases() {
  static constinit BoundOnce<std::array<Release, 2>> ranked;
  return ranked.get([] {
    const bool has_13 = kCuda13.is_in_process();
    const bool prefers_13 = has_13 != kCuda12.is_in_process() ? has_13 : can_run_cuda_13();
    return prefers_13 ? std::array{kCuda13, kCuda12} : std::array{kCuda12, kCuda13};
  });
}

/// The functions that read and write one mode of a handle, with enumerations as int. They are bound
/// by name alone, since the loaded library may have modes that the build's headers lack.
struct HandleMode {
  int (*get)(void* handle, int* value) = nullptr;
  int (*set)(void* handle, int value) = nullptr;
};

std::vector<HandleMode> bind_modes(const SharedLibrary& library, const char* prefix,
                                   std::initializer_list<const char*> names) {
  std::vector<HandleMode> modes;
  for (const char* name : names) {
    const HandleMode mode{library.find(concat(prefix, "Get", name).c_str()),
                          library.find(concat(prefix, "Set", name).c_str())};
    // A release that lacks a mode gives the program no way to change it either.
    if (mode.get != nullptr && mode.set != nullptr) modes.push_back(mode);
  }
  return modes;
}

struct CublasApi {
  using Handle = cublasHandle_t;
  static constexpr Library kLibrary = Library::blas;
  static constexpr const char* kName = "cuBLAS";
  static constexpr int kAllocationFailed = CUBLAS_STATUS_ALLOC_FAILED;

  explicit CublasApi(const SharedLibrary& library) {
    create = library["cublasCreate_v2"];
    destroy = library["cublasDestroy_v2"];
    set_stream = library["cublasSetStream_v2"];
    modes = bind_modes(
        library, "cublas",
        {"PointerMode_v2", "MathMode", "AtomicsMode", "SmCountTarget", "EmulationStrategy",
         "EmulationSpecialValuesSupport", "FixedPointEmulationMantissaControl",
         "FixedPointEmulationMaxMantissaBitCount", "FixedPointEmulationMantissaBitOffset"});
  }

  decltype(&::cublasCreate_v2) create = nullptr;
  decltype(&::cublasDestroy_v2) destroy = nullptr;
  decltype(&::cublasSetStream_v2) set_stream = nullptr;
  std::vector<HandleMode> modes;
};

struct CusolverApi {
  using Handle = cusolverDnHandle_t;
  static constexpr Library kLibrary = Library::solver;
  static constexpr const char* kName = "cuSOLVER";
  static constexpr int kAllocationFailed = CUSOLVER_STATUS_ALLOC_FAILED;

  explicit CusolverApi(const SharedLibrary& library) {
    create = library["cusolverDnCreate"];
    destroy = library["cusolverDnDestroy"];
    set_stream = library["cusolverDnSetStream"];
    modes =
        bind_modes(library, "cusolverDn", {"DeterministicMode", "MathMode", "EmulationStrategy"});
  }

  decltype(&::cusolverDnCreate) create = nullptr;
  decltype(&::cusolverDnDestroy) destroy = nullptr;
  decltype(&::cusolverDnSetStream) set_stream = nullptr;
  std::vector<HandleMode> modes;
};

template <class Api>
class CudaLibraryHandle final : public LibraryHandle {
 public:
  explicit CudaLibraryHandle(Context& context) : context_(context), api_(bound_api()) {
    const Context::Current current(context_);
    check(api_.create(&handle_), "creating a handle");
    for (const HandleMode& mode : api_.modes) mode.get(handle_, &initial_values_.emplace_back());
  }

  ~CudaLibraryHandle() override {
    const Context::Current current(context_);
    api_.destroy(handle_);
  }

  // Setting the stream also gives cuBLAS its own workspace back.
  void bind(Queue& queue) override {
    const Context::Current current(context_);
    check(api_.set_stream(handle_, static_cast<CUstream>(queue.native_handle())),
          "setting the stream");
  }

  void reset() noexcept override {
    const Context::Current current(context_);
    api_.set_stream(handle_, nullptr);
    for (std::size_t i = 0; i < initial_values_.size(); ++i) {
      int value = initial_values_[i];
      api_.modes[i].get(handle_, &value);
      if (value != initial_values_[i]) api_.modes[i].set(handle_, initial_values_[i]);
    }
  }

  void* native_handle() override { return handle_; }

 private:
  static const Api& bound_api() {
    static constinit BoundOnce<Api> api;
    return api.get([] { return Api(load_library(Api::kLibrary)); });
  }

  static void check(int status, const char* action) {
    if (status == 0) return;
    const std::string failure =
        concat(Api::kName, " failed with status ", status, " when ", action);
    if (status == Api::kAllocationFailed) {
      throw Error(Error::Cause::out_of_memory, failure, ": it is out of memory");
    }
    // Both libraries also give their general statuses when their code finds no room.
    constexpr std::size_t kAmpleBytes = std::size_t{2} << 30;
    std::size_t free = 0;
    std::size_t total = 0;
    if (driver().cuMemGetInfo(&free, &total) == CUDA_SUCCESS &&
        free < std::min(kAmpleBytes, total / 2)) {
      throw Error(Error::Cause::out_of_memory, failure, ", perhaps because only ", free >> 20U,
                  " MiB of the GPU's memory are free");
    }
    throw Error(failure, "; check that its release supports this GPU and a driver for CUDA ",
                driver_release());
  }

  Context& context_;
  const Api& api_;
  typename Api::Handle handle_ = nullptr;
  std::vector<int> initial_values_;
};

}  // namespace

const SharedLibrary& load_library(Library library) {
  static constinit std::array<BoundOnce<SharedLibrary>, 2> loaded;  // By Library.
  return loaded[static_cast<std::size_t>(library)].get([&] {
    const auto& [first, second] = releases();
    try {
      return library == Library::blas
                 ? SharedLibrary({first.cublas, second.cublas, "libcublas.so"})
                 : SharedLibrary({first.cusolver, second.cusolver, "libcusolver.so"});
    } catch (const Error& error) {
      const char* const name = library == Library::blas ? CublasApi::kName : CusolverApi::kName;
      throw Error(name, " cannot be loaded: ", error.what());
    }
  });
}

std::unique_ptr<LibraryHandle> create_library_handle(Context& context, Library library) {
  if (library == Library::blas) return std::make_unique<CudaLibraryHandle<CublasApi>>(context);
  return std::make_unique<CudaLibraryHandle<CusolverApi>>(context);
}

}  // namespace sluice::backend::cuda
