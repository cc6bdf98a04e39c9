#include "backend/cuda/driver.h"

#include <variant>

#include "support/error.h"
#include "support/shared_library.h"

namespace sluice::backend::cuda {
namespace {

std::variant<Driver, Error> load_driver() {
  try {
    const SharedLibrary library({"libcuda.so.1"});
    Driver loaded;
#define SLUICE_QUOTE(name) #name
#define SLUICE_BIND(name) library.bind(loaded.name, SLUICE_QUOTE(name));
    SLUICE_CUDA_FUNCTIONS(SLUICE_BIND)
    library.bind(loaded.create_context, "cuCtxCreate_v2");
    library.bind(loaded.elapsed_time, "cuEventElapsedTime");
    library.try_bind(loaded.parameter_info, "cuFuncGetParamInfo");
    return loaded;
  } catch (const Error& error) {
    return Error("the CUDA driver cannot be loaded: ", error.what());
  }
}

}  // namespace

const Driver& driver() {
  // A failure is kept too: the first try is at registration, the only time that is sure to be free
  // to call the loader.
  static const auto* const loaded = new auto(load_driver());
  if (const auto* const failure = std::get_if<Error>(loaded)) throw Error(*failure);
  return std::get<Driver>(*loaded);
}

void check(CUresult result, const char* call, int ordinal) {
  if (result == CUDA_SUCCESS) return;
  const char* name = nullptr;
  const char* meaning = nullptr;
  driver().cuGetErrorName(result, &name);
  driver().cuGetErrorString(result, &meaning);
  throw Error(result == CUDA_ERROR_OUT_OF_MEMORY ? Error::Cause::out_of_memory
                                                 : Error::Cause::device_failure,
              ordinal < 0 ? "" : concat("CUDA device ", ordinal, ": "), call,
              " failed: ", meaning == nullptr ? "unknown error" : meaning, " (",
              name == nullptr ? concat(result) : name, ')');
}

}  // namespace sluice::backend::cuda
