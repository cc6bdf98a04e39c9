#pragma once

#include <cstddef>
#include <optional>

#include "check/access.h"

namespace sluice::check {

struct Record;

/// Host memory that a deferred copy uses. Under the check the copy is made at once, but the host
/// must leave that memory alone until it has waited for the copy.
struct Watch {
  /// Empty if the memory cannot be read.
  static std::optional<std::size_t> digest_of(const Rows& rows);

  /// Reports it if the host has changed or freed the memory.
  void verify(const Record& record) const;

  std::size_t access;  // Among those of its record.
  std::size_t digest;
  unsigned suspensions = 0;  // By successors that may be host code, and may then change it.
  bool is_freed = false;
};

}  // namespace sluice::check
