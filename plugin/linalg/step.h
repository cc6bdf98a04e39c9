#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "device/library_stream.h"
#include "linalg/call.h"

namespace sluice::linalg {

/// The program's own code, which may put work on the stream, and may block.
using Function = std::function<void(const std::shared_ptr<LibraryStream>&)>;

/// What a queue does next.
struct Step {
  std::variant<std::monostate, TimedEvent, Batch, Copy, Function> work;
  std::uint64_t number = 0;  // Of its first call, among those of the queue. They count from 1.
  /// Whether it, or what follows it, may use host memory. Earlier results must be there by then.
  bool needs_results = false;

  [[nodiscard]] bool is_call() const {
    return !std::holds_alternative<std::monostate>(work) &&
           !std::holds_alternative<TimedEvent>(work);
  }
};

}  // namespace sluice::linalg
