#pragma once

#include <memory>

#include "check/blocks.h"
#include "check/change.h"

namespace sluice::check {

/// One construct's use of one stretch of memory.
struct Access {
  enum class Kind {
    source,
    destination,
    kernel,  // It can reach all of the block, and may read any of it.
    release,
  };

  Kind kind = Kind::kernel;
  Space space = kHost;
  Rows rows;
  std::shared_ptr<const Block> block;  // The device's side of a copy; null if it is not known.
  const char* variable = "";           // It lasts.
  Change change = {};
  /// It is part of beginning or ending a mapping, which OpenMP does atomically, and only if the
  /// reference count says so.
  bool is_mapping_step = false;
  bool is_round_trip = false;  // A region's own copy in or out, where it makes both.
  bool is_argument = true;     // The kernel was given it, and does not only have a way to it.
  bool would_copy_in = false;  // If it were not mapped, the region would have copied it.
  bool is_disturbed = false;   // Other code may have made the change while the kernel ran.
};

}  // namespace sluice::check
