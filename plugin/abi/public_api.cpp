// The functions of include/sluice/sluice.h.
#include "abi/public_call.h"
#include "abi/runtime.h"
#include "abi/scheduling.h"

using sluice::backend::Library;
using namespace sluice::abi;  // NOLINT(google-build-using-namespace)

namespace {

void* library_handle(const char* function, const void* interop, Library library) noexcept {
  void* handle = nullptr;
  public_call(function, [&] {
    const auto object = require_object(interop);
    require_argument(object->device().backend().description().has_libraries,
                     "cuBLAS and cuSOLVER need an object of a CUDA device");
    hand_out(*object);
    handle = object->library_handle(library);
    object->device().backend().make_current();
  });
  return handle;
}

}  // namespace

const char* sluice_version() { return SLUICE_VERSION_TEXT; }

const char* sluice_last_error() { return last_error(); }

sluice_status sluice_device_count(int* count) {
  return public_call(__func__, [&] {
    require_argument(count != nullptr, "count is null");
    *count = Runtime::get().device_count_for_api();
  });
}

sluice_status sluice_default_device(int* device) {
  return public_call(__func__, [&] {
    require_argument(device != nullptr, "device is null");
    *device = Runtime::get().default_device_for_api();
  });
}

sluice_status sluice_allocate(int device, size_t bytes, void** memory) {
  return public_call(__func__, [&] {
    require_argument(memory != nullptr, "memory is null");
    *memory = nullptr;
    sluice::Device& owner = Runtime::get().device_for_api(device);
    if (bytes == 0) return;
    *memory = Runtime::get().memory().allocate(owner, bytes, sluice::backend::MemoryKind::device);
    if (*memory == nullptr)
      throw sluice::Error("device ", device, " has no room for ", bytes, " bytes");
  });
}

sluice_status sluice_free(void* memory) {
  return public_call(__func__, [&] {
    require_argument(memory == nullptr || Runtime::get().memory().try_free(memory),
                     "memory was never allocated, or is freed");
  });
}

cublasContext* sluice_cublas(void* interop) {
  return static_cast<cublasContext*>(library_handle(__func__, interop, Library::cublas));
}

cusolverDnContext* sluice_cusolver(void* interop) {
  return static_cast<cusolverDnContext*>(library_handle(__func__, interop, Library::cusolver));
}

sluice_status sluice_enqueue_host_function(void* interop, void (*function)(void*), void* data) {
  return public_call(__func__, [&] {
    const auto object = require_object(interop);
    require_argument(function != nullptr, "the host function is null");
    use_stream(*object);
    sluice::enqueue_host_function(*object, [function, data] { function(data); });
  });
}
