#pragma once

#include <cstdint>

#include "stream.h"

/// The part of libcupti that gives records of kernels. It lies in the same file as the driver.
namespace simulated {

/// One call that launches kernels. Making it tells the subscriber, and needs no lock.
class Launching {
 public:
  enum class Function { cuLaunchKernel, cuGraphLaunch };

  explicit Launching(Function function);

  /// The kernel's work, changed so that it leaves a record. `node` counts from 1 in a graph.
  [[nodiscard]] Work recorded(Work kernel, std::uint64_t node = 0) const;

 private:
  std::uint32_t correlation_ = 0;
};

}  // namespace simulated
