#include "backend/cuda/driver.h"

#include <cstdlib>
#include <variant>

#include "support/bound_once.h"
#include "support/error.h"
#include "support/shared_library.h"

namespace sluice::backend::cuda {
namespace {

std::variant<Driver, Error> load_driver() {
  const char* remedy =
      "install NVIDIA's driver, or add its folder to LD_LIBRARY_PATH; a container has to be "
      "started with access to the GPUs";
  try {
    const SharedLibrary library({"libcuda.so.1"});
    remedy = "update NVIDIA's driver to one for CUDA 12 or later";
    Driver loaded;
#define SLUICE_QUOTE(name) #name
#define SLUICE_BIND(name) loaded.name = library[SLUICE_QUOTE(name)];
    SLUICE_CUDA_FUNCTIONS(SLUICE_BIND)
    loaded.create_context = library["cuCtxCreate_v2"];
    loaded.elapsed_time = library["cuEventElapsedTime"];
    return loaded;
  } catch (const Error& error) {
    return Error("the CUDA driver cannot be loaded: ", error.what(), "; ", remedy);
  }
}

// A failure is kept too: the first try is at registration, the only time that is sure to be free
// to call the loader.
const std::variant<Driver, Error>& loaded_driver() {
  static constinit BoundOnce<std::variant<Driver, Error>> loaded;
  return loaded.get(load_driver);
}

/// For the results that mean a machine is not set up for CUDA. Empty for the others.
std::string remedy_for(CUresult result) {
  switch (result) {
    case CUDA_ERROR_STUB_LIBRARY:
      return "; take its folder out of LD_LIBRARY_PATH, and install NVIDIA's driver if it is "
             "missing";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return "; libcuda.so.1 and NVIDIA's kernel module differ in version, so reboot if the driver "
             "was just updated";
    case CUDA_ERROR_NO_DEVICE:
      return "; " + remedy_for_no_gpu();
    default:
      return "";
  }
}

}  // namespace

std::string remedy_for_no_gpu() {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible == nullptr) return "check that `nvidia-smi -L` lists a GPU";
  return concat("CUDA_VISIBLE_DEVICES='", visible,
                "' may hide the GPUs: unset it, or name one that `nvidia-smi -L` lists");
}

void require_driver() {
  if (const auto* const failure = std::get_if<Error>(&loaded_driver())) throw Error(*failure);
}

const Driver& driver() { return *std::get_if<Driver>(&loaded_driver()); }

void check(CUresult result, const char* call, int ordinal) {
  if (result == CUDA_SUCCESS) return;
  // Only a synchronisation is sure to write out the message of a failed assertion.
  if (result == CUDA_ERROR_ASSERT) driver().cuCtxSynchronize();
  const char* name = nullptr;
  const char* meaning = nullptr;
  driver().cuGetErrorName(result, &name);
  driver().cuGetErrorString(result, &meaning);
  // The stub cannot describe its own result.
  if (result == CUDA_ERROR_STUB_LIBRARY) meaning = "libcuda.so.1 is only the CUDA toolkit's stub";
  throw Error(result == CUDA_ERROR_OUT_OF_MEMORY ? Error::Cause::out_of_memory
                                                 : Error::Cause::device_failure,
              ordinal < 0 ? "" : concat("CUDA device ", ordinal, ": "), call,
              " failed: ", meaning == nullptr ? "unknown error" : meaning, " (",
              name == nullptr ? concat(result) : name, ')', remedy_for(result));
}

}  // namespace sluice::backend::cuda
