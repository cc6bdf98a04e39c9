#pragma once

#include <string>

/// Sluice may schedule target tasks only if it sees every task and every join of the process.
/// Where it does not, libomp schedules them: correct, but slower. The change is one-way.
namespace sluice::abi::fast_path {

[[nodiscard]] bool in_use();

/// Looks at the modules that were loaded since the last call. Cheap if there are none.
void check_modules();

/// Blocks until the work in flight has finished. SLUICE_STATS reports the first `reason`.
void leave(const std::string& reason);

/// "fast", or "slow" and why.
[[nodiscard]] std::string describe();

/// If the slow path is in use. For a trace that has just begun.
void tell_trace();

}  // namespace sluice::abi::fast_path
