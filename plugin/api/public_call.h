#pragma once

#include <memory>

#include "device/run_ahead.h"
#include "interop/interop_object.h"
#include "runtime/routine.h"

#pragma GCC visibility push(default)
#include "sluice/events.h"
#include "sluice/linalg.h"
#include "sluice/sluice.h"
#pragma GCC visibility pop

namespace sluice {

/// Makes the exception in flight this thread's last error, and returns its status. `function` is
/// null if the text says where it happened.
sluice_status note_failure(const char* function) noexcept;

const char* last_error();

/// Runs the body of one of Sluice's own functions.
template <class Work>
sluice_status public_call(const char* function, const Work& work) noexcept {
  or_fatal(run_ahead::wait);
  try {
    work();
    return SLUICE_SUCCESS;
  } catch (const std::exception&) {
    return note_failure(function);
  }
}

/// Throws an Error whose cause is bad_argument if the program has no such object.
std::shared_ptr<InteropObject> require_object(const void* interop);

}  // namespace sluice
