#include "backend/cuda/library_handles.h"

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

/// It needs a driver of its own release, and has no code for GPUs before sm_75.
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

/// The better one first. That is settled once, so that both libraries follow it.
const std::array<Release, 2>& releases() {
  static constinit BoundOnce<std::array<Release, 2>> ranked;
  return ranked.get([] {
    const bool has_13 = kCuda13.is_in_process();
    const bool prefers_13 = has_13 != kCuda12.is_in_process() ? has_13 : can_run_cuda_13();
    return prefers_13 ? std::array{kCuda13, kCuda12} : std::array{kCuda12, kCuda13};
  });
}

/// The few functions that the pool needs have the same shape in both libraries, with enumerations
/// as int. Declaring them here spares the build both libraries' headers.
class LibraryApi {
 public:
  using Status = int;

  /// A mode of a handle, with the functions that read and write it.
  struct Setting {
    Status (*get)(void* handle, int* value) = nullptr;
    Status (*set)(void* handle, int value) = nullptr;
  };

  struct Names {
    const char* library;
    std::string prefix;
    std::string suffix;  // Of the names that have a second version.
    std::vector<std::string> settings;
    Status allocation_failed;
  };

  LibraryApi(const Names& names, const SharedLibrary& library)
      : name(names.library), allocation_failed(names.allocation_failed) {
    library.bind(create, concat(names.prefix, "Create", names.suffix).c_str());
    library.bind(destroy, concat(names.prefix, "Destroy", names.suffix).c_str());
    library.bind(set_stream, concat(names.prefix, "SetStream", names.suffix).c_str());
    for (const std::string& setting : names.settings) bind_setting(library, names, setting);
  }

  const char* name;
  Status allocation_failed;
  Status (*create)(void** handle) = nullptr;
  Status (*destroy)(void* handle) = nullptr;
  Status (*set_stream)(void* handle, CUstream stream) = nullptr;
  std::vector<Setting> settings;

 private:
  void bind_setting(const SharedLibrary& library, const Names& names, const std::string& setting) {
    Setting bound;
    // A release that lacks a setting gives the program no way to change it either.
    if (library.try_bind(bound.get, concat(names.prefix, "Get", setting).c_str()) &&
        library.try_bind(bound.set, concat(names.prefix, "Set", setting).c_str())) {
      settings.push_back(bound);
    }
  }
};

LibraryApi::Names names_in(Library library) {
  if (library == Library::blas) {
    return {
        .library = "cuBLAS",
        .prefix = "cublas",
        .suffix = "_v2",
        .settings = {"PointerMode_v2", "MathMode", "AtomicsMode", "SmCountTarget",
                     "EmulationStrategy", "EmulationSpecialValuesSupport",
                     "FixedPointEmulationMantissaControl", "FixedPointEmulationMaxMantissaBitCount",
                     "FixedPointEmulationMantissaBitOffset"},
        .allocation_failed = 3};
  }
  return {.library = "cuSOLVER",
          .prefix = "cusolverDn",
          .suffix = "",
          .settings = {"DeterministicMode", "MathMode", "EmulationStrategy"},
          .allocation_failed = 2};
}

const LibraryApi& api_of(Library library) {
  static constinit std::array<BoundOnce<LibraryApi>, 2> apis;  // By Library.
  return apis[static_cast<std::size_t>(library)].get(
      [&] { return LibraryApi(names_in(library), load_library(library)); });
}

class CudaLibraryHandle final : public LibraryHandle {
 public:
  CudaLibraryHandle(Context& context, const LibraryApi& api) : context_(context), api_(api) {
    const Context::Current current(context_);
    check(api_.create(&handle_), "creating a handle");
    for (const LibraryApi::Setting& setting : api_.settings) {
      setting.get(handle_, &initial_values_.emplace_back());
    }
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
      api_.settings[i].get(handle_, &value);
      if (value != initial_values_[i]) api_.settings[i].set(handle_, initial_values_[i]);
    }
  }

  void* native_handle() override { return handle_; }

 private:
  void check(LibraryApi::Status status, const char* action) const {
    if (status == 0) return;
    const std::string failure = concat(api_.name, " failed with status ", status, " when ", action);
    if (status == api_.allocation_failed) {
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
  const LibraryApi& api_;
  void* handle_ = nullptr;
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
      throw Error(names_in(library).library, " cannot be loaded: ", error.what());
    }
  });
}

std::unique_ptr<LibraryHandle> create_library_handle(Context& context, Library library) {
  return std::make_unique<CudaLibraryHandle>(context, api_of(library));
}

}  // namespace sluice::backend::cuda
