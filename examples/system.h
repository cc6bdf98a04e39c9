#pragma once

#include <array>
#include <memory>

#include "lu_solver.h"
#include "matrix_market.h"

/// One system of equations A x = b, which is assembled, solved and checked on the device.
class System {
 public:
  /// What comes back from the device.
  struct Result {
    double largest_residual = 0;  // Of b - A x.
    double matrix_norm = 0;
    double solution_norm = 0;
    double started = 0;  // By the device's clock.
    double finished = 0;
    std::array<int, 2> info{};
  };

  /// A is `source`, which has to be present on the device, or pseudo-random if that is empty.
  /// b is pseudo-random.
  System(int order, unsigned seed, const SparseMatrix& source);

  /// Creates the system's tasks and returns without waiting for any of them.
  void start(const LuSolver& solver);

  // These need the tasks to be complete.
  [[nodiscard]] const Result& result() const { return *result_; }
  /// |b - A x| / (|A| |x|) in the maximum norm: a small multiple of 1e-16 for a good solution.
  [[nodiscard]] double relative_residual() const;
  [[nodiscard]] int order() const { return order_; }

 private:
  void assemble();
  void check();

  int order_;
  unsigned seed_;
  const SparseMatrix* source_;
  // The host never touches these arrays; they only give the device's copies their names.
  std::unique_ptr<double[]> matrix_;
  std::unique_ptr<double[]> factors_;
  std::unique_ptr<double[]> solution_;
  std::unique_ptr<double[]> workspace_;
  std::unique_ptr<int[]> pivots_;
  std::unique_ptr<Result> result_;
  std::unique_ptr<LuProblem> problem_;
};
