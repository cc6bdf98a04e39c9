#include "backend/cuda/library_handles.h"

#include <string>
#include <vector>

#include "support/error.h"

namespace sluice::backend::cuda {
namespace {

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
  };

  LibraryApi(const Names& names, const SharedLibrary& library) : name(names.library) {
    library.bind(create, concat(names.prefix, "Create", names.suffix).c_str());
    library.bind(destroy, concat(names.prefix, "Destroy", names.suffix).c_str());
    library.bind(set_stream, concat(names.prefix, "SetStream", names.suffix).c_str());
    for (const std::string& setting : names.settings) bind_setting(library, names, setting);
  }

  const char* name;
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

const LibraryApi& api_of(Library library) {
  if (library == Library::cublas) {
    static const auto* const cublas =
        new LibraryApi({.library = "cuBLAS",
                        .prefix = "cublas",
                        .suffix = "_v2",
                        .settings = {"PointerMode_v2", "MathMode", "AtomicsMode", "SmCountTarget",
                                     "EmulationStrategy", "EmulationSpecialValuesSupport",
                                     "FixedPointEmulationMantissaControl",
                                     "FixedPointEmulationMaxMantissaBitCount",
                                     "FixedPointEmulationMantissaBitOffset"}},
                       load_library(library));
    return *cublas;
  }
  static const auto* const cusolver =
      new LibraryApi({.library = "cuSOLVER",
                      .prefix = "cusolverDn",
                      .suffix = "",
                      .settings = {"DeterministicMode", "MathMode", "EmulationStrategy"}},
                     load_library(library));
  return *cusolver;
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
    // Neither library has one status for a lack of memory, and a retry costs little.
    throw Error(Error::Cause::out_of_memory, api_.name, " failed with status ", status, " when ",
                action);
  }

  Context& context_;
  const LibraryApi& api_;
  void* handle_ = nullptr;
  std::vector<int> initial_values_;
};

}  // namespace

const SharedLibrary& load_library(Library library) {
  const auto load = [](const char* name, std::initializer_list<const char*> files) {
    try {
      return new SharedLibrary(files);
    } catch (const Error& error) {
      throw Error(name, " cannot be loaded: ", error.what());
    }
  };
  if (library == Library::cublas) {
    static const auto* const cublas =
        load("cuBLAS", {"libcublas.so.13", "libcublas.so.12", "libcublas.so"});
    return *cublas;
  }
  static const auto* const cusolver =
      load("cuSOLVER", {"libcusolver.so.12", "libcusolver.so.11", "libcusolver.so"});
  return *cusolver;
}

std::unique_ptr<LibraryHandle> create_library_handle(Context& context, Library library) {
  return std::make_unique<CudaLibraryHandle>(context, api_of(library));
}

}  // namespace sluice::backend::cuda
