#pragma once

#include "linalg/call.h"
#include "linalg/host/entry.h"

namespace sluice::linalg::host {

/// BLAS and LAPACK, through their Fortran interface, which every implementation has.
class Lapack {
 public:
  Lapack();

  /// Touches no operand.
  [[nodiscard]] std::size_t workspace_bytes(const Form& form) const;

  /// Solves one problem on this thread, and writes its info or its scalar to `result`.
  void solve(const Form& form, const Problem& problem, std::byte* workspace, void* result) const;

 private:
  template <class T>
  class Solver;

  const SharedLibrary library_;
  std::vector<Entry> entries_;  // By Routine.
};

}  // namespace sluice::linalg::host
