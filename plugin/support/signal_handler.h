#pragma once

namespace sluice {

/// Whether a signal handler is among the callers. It walks the stack, which takes microseconds, and
/// sees no further than the first function without unwind information.
[[nodiscard]] bool in_signal_handler() noexcept;

}  // namespace sluice
