#pragma once

#include <memory>
#include <vector>

#include "check/access.h"
#include "check/node.h"
#include "check/rerun.h"
#include "check/verdicts.h"
#include "check/watch.h"

namespace sluice::check {

/// What one construct did. The thread with the turn fills it in, before the History gets it.
struct Record {
  Tick tick = 0;
  const Line* line = nullptr;
  Origin origin;
  bool is_region = false;
  std::vector<Access> accesses;

  // Guarded by the lock of the History.
  std::shared_ptr<const Rerun> rerun;  // Only the latest few regions of a line keep one.
  std::vector<Watch> watches;
  Tick waited_for = 0;  // When host code first waited for it; 0 if none has.
  bool precedes_foreign_work = false;
};

}  // namespace sluice::check
