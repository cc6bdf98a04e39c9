#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/text.h"

namespace sluice {

/// The one error type. Its text is meant for the user and names the cause.
class Error : public std::runtime_error {
 public:
  enum class Cause {
    other,
    out_of_memory,
    device_failure,     // May be the fault of any work in flight, not only of the call that met it.
    bad_argument,       // A routine that has a status returns this one to the program.
    numerical_failure,  // A matrix does not have the properties that its routine needs.
    gate_closed,        // The operation cannot be done in that way while a gate is closed.
    unserved_feature,   // Only LLVM's runtime has it, so falling back would hide the difference.
  };

  template <class... Parts>
  [[gnu::cold]] explicit Error(std::string_view first, const Parts&... rest)
      : std::runtime_error(concat(first, rest...)) {}
  template <class... Parts>
  [[gnu::cold]] explicit Error(Cause cause, const Parts&... parts)
      : std::runtime_error(concat(parts...)), cause_(cause) {}

  [[nodiscard]] Cause cause() const { return cause_; }

  /// The same error, as it happened in `context`.
  [[nodiscard]] Error in(std::string_view context) const {
    return Error(cause_, context, ": ", what());
  }

 private:
  Cause cause_ = Cause::other;
};

[[gnu::cold]] void inform(std::string_view text) noexcept;
[[gnu::cold]] void warn(std::string_view text) noexcept;

/// Prints one message, however many threads fail together, and ends the process: with status 1, or
/// by SIGABRT if SLUICE_ON_ERROR says so.
[[noreturn]] void fatal(std::string_view text) noexcept;
[[noreturn]] void fatal(const Error& error) noexcept;

/// Whether that has begun. Safe in a signal handler.
[[nodiscard]] bool is_failing() noexcept;

/// Sets what is added to the message of a fatal device failure. It must take no lock that is held
/// while anything can fail.
void explain_device_failures_with(std::string (*explain)());

/// Sets what saves data when the process is about to end without its exit handlers. It must be safe
/// in a signal handler.
void before_death_call(void (*save)());
/// Calls that.
void prepare_for_death() noexcept;

/// Runs `work`, and returns false if it ends in an error with that cause.
template <class Work>
[[nodiscard]] bool avoids_error(Error::Cause cause, const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.cause() != cause) throw;
    return false;
  }
}

template <class Work>
[[nodiscard]] bool has_memory_for(const Work& work) {
  return avoids_error(Error::Cause::out_of_memory, work);
}

/// Runs `work` where no error can be returned: at the C ABI and at the root of a thread.
template <class Work>
decltype(auto) or_fatal(Work&& work) noexcept {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    fatal(error);
  } catch (const std::exception& error) {
    fatal(error.what());
  }
}

}  // namespace sluice
