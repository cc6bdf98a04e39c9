// The functions of include/sluice/sluice.h.
#include "api/public_call.h"
#include "interop/interop_task.h"
#include "libomp/interop_scheduling.h"
#include "libomp/the_runtime.h"

using sluice::backend::Library;
using namespace sluice;  // NOLINT(google-build-using-namespace)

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
    *count = the_runtime().device_count_for_api();
  });
}

sluice_status sluice_default_device(int* device) {
  return public_call(__func__, [&] {
    require_argument(device != nullptr, "device is null");
    *device = the_runtime().default_device_for_api();
  });
}

sluice_status sluice_allocate(int device, size_t bytes, void** memory) {
  return public_call(__func__, [&] {
    require_argument(memory != nullptr, "memory is null");
    *memory = nullptr;
    Device& owner = the_runtime().device_for_api(device);
    if (bytes == 0) return;
    *memory = the_runtime().memory().allocate(owner, bytes, backend::MemoryKind::device);
    if (*memory == nullptr) throw Error("device ", device, " has no room for ", bytes, " bytes");
  });
}

sluice_status sluice_free(void* memory) {
  return public_call(__func__, [&] {
    require_argument(memory == nullptr || the_runtime().memory().try_free(memory),
                     "memory was never allocated, or is freed");
  });
}

cublasContext* sluice_cublas(void* interop) {
  return static_cast<cublasContext*>(library_handle(__func__, interop, Library::blas));
}

cusolverDnContext* sluice_cusolver(void* interop) {
  return static_cast<cusolverDnContext*>(library_handle(__func__, interop, Library::solver));
}

sluice_status sluice_enqueue_host_function(void* interop, void (*function)(void*), void* data) {
  return public_call(__func__, [&] {
    const auto object = require_object(interop);
    require_argument(function != nullptr, "the host function is null");
    use_stream(*object);
    enqueue_host_function(*object, [function, data] { function(data); });
  });
}
