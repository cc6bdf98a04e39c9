#pragma once

#include <atomic>
#include <string_view>

#include "support/address.h"
#include "support/fork.h"

/// The search for races behind `sluice check`. Constructs then run one at a time, and each is
/// compared with the earlier ones that OpenMP does not order before it. See docs/check.md.
namespace sluice::check {

namespace detail {
inline std::atomic<bool> on{false};  // Relaxed: a program registers before it offloads.
}

[[nodiscard]] inline bool is_on() {
  return detail::on.load(std::memory_order_relaxed) && !in_forked_child();
}

/// If the option is set. Throws if its file cannot be written.
void start();
/// Stops comparing constructs, and tells the user why.
void give_up(std::string_view reason);
/// The program is about to give that memory back. Only while the check is on.
void note_free(Address begin, std::size_t bytes);
/// Precedes the unloading of any kernel.
void forget_kernels();
/// Writes how much was checked.
void finish();

}  // namespace sluice::check
