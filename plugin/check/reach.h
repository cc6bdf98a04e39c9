#pragma once

#include <span>
#include <vector>

#include "check/access.h"
#include "check/rerun.h"

namespace sluice::check {

/// Memory that a kernel is given.
struct Given {
  Address memory;
  const char* name = nullptr;  // As the compiler passes it.
  bool is_pointer = false;     // The name is that of a pointer to it.
  bool is_argument = true;
  bool would_copy_in = false;
  std::size_t host_bytes = 0;  // If it is host memory that the kernel uses where it is.
};

/// What a kernel can reach, as it is before the launch.
struct Reach {
  std::vector<Rerun::Contents> contents;
  std::vector<Access> accesses;  // For the first of those, in their order. Scratch memory has none.
};

/// Begins with what is given, the device's variables and the scratch memory, which may be null. Any
/// word in those that points into a block leads there too. Blocks.
Reach find_reach(Device& device, std::span<const Given> given,
                 const std::shared_ptr<Block>& scratch);

}  // namespace sluice::check
