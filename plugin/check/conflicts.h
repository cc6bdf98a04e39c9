#pragma once

#include <span>

#include "check/history.h"

namespace sluice::check {

/// Reports the races between a construct that has just run and its rivals, and returns those rivals
/// with which it has a certain one. It may run their kernels again. Needs the turn.
Past report_conflicts(const Record& record, std::span<const Rival> rivals);

}  // namespace sluice::check
