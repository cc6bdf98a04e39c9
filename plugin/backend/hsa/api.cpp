#include "backend/hsa/api.h"

#include <variant>

#include "backend/hsa/faults.h"
#include "support/bound_once.h"
#include "support/error.h"
#include "support/shared_library.h"
#include "support/thread.h"

namespace sluice::backend::hsa {
namespace {

const char* text_of(const Api& functions, hsa_status_t status) {
  const char* text = "an unknown error";
  functions.hsa_status_string(status, &text);
  return text;
}

// Unless a handler takes a memory fault, the runtime aborts the process.
hsa_status_t take_memory_fault(const hsa_amd_event_t* event, void* /*data*/) {
  if (event->event_type != HSA_AMD_GPU_MEMORY_FAULT_EVENT) return HSA_STATUS_ERROR;
  note_fault("a memory access was illegal");
  return HSA_STATUS_SUCCESS;
}

std::variant<Api, Error> load_api() {
  try {
    const SharedLibrary library({"libhsa-runtime64.so.1"});
    Api loaded;
#define SLUICE_HSA_BIND(name) loaded.name = library[#name];
    SLUICE_HSA_FUNCTIONS(SLUICE_HSA_BIND)
#undef SLUICE_HSA_BIND
    const SignalsBlocked for_the_runtimes_threads;
    if (const hsa_status_t status = loaded.hsa_init(); status != HSA_STATUS_SUCCESS) {
      return Error("hsa_init failed: ", text_of(loaded, status),
                   "; check that `rocminfo` lists a GPU, and that you may write to /dev/kfd");
    }
    loaded.hsa_amd_register_system_event_handler(take_memory_fault, nullptr);
    return loaded;
  } catch (const Error& error) {
    return Error("the HSA runtime cannot be loaded: ", error.what(),
                 "; install ROCm, or add its folder to LD_LIBRARY_PATH");
  }
}

const std::variant<Api, Error>& loaded_api() {
  static constinit BoundOnce<std::variant<Api, Error>> loaded;
  return loaded.get(load_api);
}

}  // namespace

void start_api() {
  if (const auto* const failure = std::get_if<Error>(&loaded_api())) throw Error(*failure);
}

const Api& api() { return *std::get_if<Api>(&loaded_api()); }

void check(hsa_status_t status, const char* call) {
  if (status == HSA_STATUS_SUCCESS) return;
  throw Error(status == HSA_STATUS_ERROR_OUT_OF_RESOURCES ? Error::Cause::out_of_memory
                                                          : Error::Cause::device_failure,
              call, " failed: ", text_of(api(), status));
}

}  // namespace sluice::backend::hsa
