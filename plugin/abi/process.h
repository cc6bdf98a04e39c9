#pragma once

/// The life of the process around the runtime: fork and exit.
namespace sluice::abi::process {

/// Called when the devices come into use.
void watch_fork_and_exit();

/// Throws in a forked child, which has none of the runtime's threads and cannot use CUDA.
void require_usable();

[[nodiscard]] bool is_exiting();

/// False in a forked child, and where `exit` was called by the very work that would be waited for.
[[nodiscard]] bool may_wait_at_exit();

}  // namespace sluice::abi::process
