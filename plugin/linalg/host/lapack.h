#pragma once

#include "linalg/call.h"
#include "support/shared_library.h"
#include "support/word_call.h"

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

  template <class Use>
  auto with_solver(const Form& form, const Problem& problem, std::byte* workspace,
                   const Use& use) const;

  const SharedLibrary library_;
  std::vector<std::array<AnyFunction, 4>> functions_;  // By Routine, and then by Precision.
};

}  // namespace sluice::linalg::host
