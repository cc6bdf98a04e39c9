#pragma once

#include <string>

/// On the fast path, Sluice sees every task and every join of the process, and libomp knows nothing
/// of most target tasks. On the slow path, libomp has a task for each. The change is one-way.
namespace sluice::fast_path {

[[nodiscard]] bool in_use();
/// Whether Sluice can still work out the order of target tasks by itself.
[[nodiscard]] bool sees_all_dependences();

/// What passes Sluice by. Each includes the one before.
enum class Unseen { nothing, joins, dependences };

struct Bypass {
  Unseen unseen = Unseen::nothing;
  std::string reason = {};
};

/// True if Sluice sees less from now on. SLUICE_STATS reports the first reason.
bool note_bypass(const Bypass& bypass);
/// For each target task. It warns once.
void warn_if_slow();

/// "fast", or "slow" and why.
[[nodiscard]] std::string describe();
/// If the slow path is in use. For a trace that has just begun.
void tell_trace();

}  // namespace sluice::fast_path
