#pragma once

/// The life of the process around the runtime: fork and exit.
namespace sluice::abi::process {

/// Called when the devices come into use.
void watch_fork_and_exit();

/// For tasks, which may start threads in a process that has no devices. Cheap.
void watch_fork_and_exit_once();

/// Throws in a forked child, which has none of the runtime's threads and cannot use CUDA.
void require_usable();

[[nodiscard]] bool is_exiting();

/// False in a forked child, after a fatal error, and where `exit` was called by the very work that
/// would be waited for.
[[nodiscard]] bool may_wait_at_exit();

}  // namespace sluice::abi::process
