#include "api/public_call.h"

#include <array>
#include <cstdio>

namespace sluice {
namespace {

// No destructor, so that it can be used while the process exits.
thread_local std::array<char, 512> last_text;

sluice_status status_of(const std::exception& exception) {
  const auto* const error = dynamic_cast<const Error*>(&exception);
  switch (error != nullptr ? error->cause() : Error::Cause::other) {
    case Error::Cause::bad_argument:
      return SLUICE_INVALID_ARGUMENT;
    case Error::Cause::numerical_failure:
      return SLUICE_NUMERICAL_FAILURE;
    default:
      return SLUICE_DEVICE_FAILURE;
  }
}

}  // namespace

sluice_status note_failure(const char* function) noexcept {
  try {
    throw;
  } catch (const std::exception& error) {
    const bool is_named = function != nullptr;
    std::snprintf(last_text.data(), last_text.size(), "%s%s%s", is_named ? function : "",
                  is_named ? ": " : "", error.what());
    const sluice_status status = status_of(error);
    // The result often goes straight into another call, whose own error would hide the cause.
    if (status == SLUICE_DEVICE_FAILURE && is_named) warn(last_text.data());
    return status;
  }
}

const char* last_error() { return last_text.data(); }

std::shared_ptr<InteropObject> require_object(const void* interop) {
  std::shared_ptr<InteropObject> object = InteropObject::find(interop);
  require_argument(object != nullptr,
                   interop == nullptr
                       ? "the interop object is omp_interop_none"
                       : "the interop object was never initialised, or is destroyed");
  return object;
}

}  // namespace sluice
