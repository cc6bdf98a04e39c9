#pragma once

#include "support/error.h"

namespace sluice {

inline constexpr int kRoutineFailed = -1;

/// Runs the body of a routine that can report failure. A bad argument gets a warning that says what
/// was wrong, since the result cannot; any other error ends the process.
template <class Result, class Work>
Result or_failure(const char* routine, Result failure, const Work& work) noexcept {
  return or_fatal([&]() -> Result {
    try {
      return work();
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::bad_argument) throw error.in(routine);
      warn(concat(routine, " failed: ", error.what()));
      return failure;
    }
  });
}

inline void require_argument(bool is_met, const char* complaint) {
  if (!is_met) throw Error(Error::Cause::bad_argument, complaint);
}

}  // namespace sluice
