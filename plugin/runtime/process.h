#pragma once

/// The life of the process around the runtime: fork and exit.
namespace sluice::process {

/// Throws in a forked child, which has none of the runtime's threads and cannot use a GPU.
void require_usable();

void note_exit();
[[nodiscard]] bool is_exiting();

/// False in a forked child, after a fatal error, and where `exit` was called by the very work that
/// would be waited for.
[[nodiscard]] bool may_wait_at_exit();

}  // namespace sluice::process
