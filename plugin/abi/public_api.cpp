// The functions of include/sluice/sluice.h.
#include <algorithm>
#include <array>
#include <string_view>

#include "abi/scheduling.h"
#include "interop/interop_object.h"

#pragma GCC visibility push(default)
#include "sluice/sluice.h"
#pragma GCC visibility pop

using sluice::InteropObject;
using sluice::backend::Library;

namespace {

// No destructor, so that it can be used while the process exits.
thread_local std::array<char, 512> last_error;

sluice_status fail(sluice_status status, std::string_view text) {
  *std::copy_n(text.begin(), std::min(text.size(), last_error.size() - 1), last_error.begin()) = 0;
  return status;
}

template <class Work>
sluice_status with_object(const void* interop, const Work& work) noexcept {
  try {
    if (const auto object = InteropObject::find(interop)) return work(*object);
    return fail(SLUICE_INVALID_ARGUMENT,
                interop == nullptr ? "the interop object is omp_interop_none"
                                   : "the interop object was never initialised, or is destroyed");
  } catch (const std::exception& error) {
    // The result usually goes straight into a library call, whose own error would hide the cause.
    sluice::warn(error.what());
    return fail(SLUICE_DEVICE_FAILURE, error.what());
  }
}

void* library_handle(const void* interop, Library library) noexcept {
  void* handle = nullptr;
  with_object(interop, [&](InteropObject& object) {
    if (!object.device().backend().description().has_libraries) {
      return fail(SLUICE_INVALID_ARGUMENT, "cuBLAS and cuSOLVER need an object of a CUDA device");
    }
    sluice::abi::hand_out(object);
    handle = object.library_handle(library);
    return SLUICE_SUCCESS;
  });
  return handle;
}

}  // namespace

const char* sluice_version() { return SLUICE_VERSION_TEXT; }

const char* sluice_last_error() { return last_error.data(); }

cublasContext* sluice_cublas(void* interop) {
  return static_cast<cublasContext*>(library_handle(interop, Library::cublas));
}

cusolverDnContext* sluice_cusolver(void* interop) {
  return static_cast<cusolverDnContext*>(library_handle(interop, Library::cusolver));
}

sluice_status sluice_enqueue_host_function(void* interop, void (*function)(void*), void* data) {
  return with_object(interop, [&](InteropObject& object) {
    if (function == nullptr) return fail(SLUICE_INVALID_ARGUMENT, "the host function is null");
    object.call([function, data] { function(data); });
    return SLUICE_SUCCESS;
  });
}
