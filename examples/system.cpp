// The part of the demo that shows Sluice at work: see System::start.
#include "system.h"

#include <cstdint>
#include <limits>

namespace {

#pragma omp begin declare target
/// From -1 to 1. Column -1 is the right-hand side.
double pseudo_random(unsigned seed, int row, int column) {
  std::uint64_t bits = (std::uint64_t{seed} << 40U) ^ (static_cast<std::uint64_t>(row) << 20U) ^
                       static_cast<std::uint64_t>(column + 1);
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 31U)) * 0x9e3779b97f4a7c15U + 1;
  return (static_cast<double>(bits >> 11U) * 0x1p-52) - 1;
}

/// A NaN counts as infinite, since a maximum would drop it.
double magnitude(double value) {
  return __builtin_isnan(value) ? std::numeric_limits<double>::infinity() : __builtin_fabs(value);
}
#pragma omp end declare target

template <class T>
std::unique_ptr<T[]> untouched(long length) {
  return std::make_unique_for_overwrite<T[]>(static_cast<std::size_t>(length));
}

template <class T>
T* on_device(T* host) {
  return static_cast<T*>(omp_get_mapped_ptr(host, omp_get_default_device()));
}

}  // namespace

System::System(int order, unsigned seed, const SparseMatrix& source)
    : order_(order),
      seed_(seed),
      source_(&source),
      matrix_(untouched<double>(long{order} * order)),
      factors_(untouched<double>(long{order} * order)),
      solution_(untouched<double>(order)),
      pivots_(untouched<int>(order)),
      result_(std::make_unique<Result>()) {}

void System::start(const LuSolver& solver) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)

  const long n = order_;
  const long length = solver.workspace_length(object, order_);
  workspace_ = untouched<double>(length);
  double* a = matrix_.get();
  double* lu = factors_.get();
  double* x = solution_.get();
  double* work = workspace_.get();
  int* pivots = pivots_.get();
  Result* result = result_.get();
#pragma omp target enter data map(alloc : a[0 : n * n], lu[0 : n * n], x[0 : n]) \
    map(alloc : work[0 : length], pivots[0 : n], result[0 : 1])
  problem_ = std::make_unique<LuProblem>(order_, on_device(lu), on_device(x), on_device(pivots),
                                         on_device(work), on_device(result->info.data()));

  // One dependence, on x[0], orders the four steps. None of them makes the host wait.
  assemble();
#pragma omp interop use(object) nowait depend(inout : x[0])
  solver.enqueue(object, *problem_);
#pragma omp interop destroy(object) nowait depend(inout : x[0])
  check();
#pragma omp target exit data nowait depend(inout : x[0]) map(from : result[0 : 1]) \
    map(release : a[0 : n * n], lu[0 : n * n], x[0 : n], work[0 : length], pivots[0 : n])
}

void System::assemble() {
  const int n = order_;
  const unsigned seed = seed_;
  const int* starts = source_->column_starts.data();
  const int* rows = source_->rows.data();
  const double* values = source_->values.data();
  const bool generated = source_->order == 0;
  double* a = matrix_.get();
  double* lu = factors_.get();
  double* x = solution_.get();
  Result* result = result_.get();
#pragma omp target teams distribute parallel for collapse(2) nowait depend(inout : x[0])
  for (int column = 0; column < n; ++column) {
    for (int row = 0; row < n; ++row) {
      if (row == 0 && column == 0) *result = {.started = omp_get_wtime()};
      if (column == 0) x[row] = pseudo_random(seed, row, -1);
      double element = 0;
      if (generated) {
        element = pseudo_random(seed, row, column);
      } else {
        for (int low = starts[column], high = starts[column + 1]; low < high;) {
          const int middle = low + ((high - low) / 2);
          if (rows[middle] == row) element = values[middle];
          if (rows[middle] < row) {
            low = middle + 1;
          } else {
            high = middle;
          }
        }
      }
      a[(long{column} * n) + row] = lu[(long{column} * n) + row] = element;
    }
  }
}

void System::check() {
  const int n = order_;
  const unsigned seed = seed_;
  const double* a = matrix_.get();
  const double* x = solution_.get();
  double& residual = result_->largest_residual;
  double& matrix_norm = result_->matrix_norm;
  double& solution_norm = result_->solution_norm;
  double* finished = &result_->finished;
#pragma omp target teams distribute parallel for nowait depend(inout : x[0]) \
    reduction(max : residual, matrix_norm, solution_norm)
  for (int row = 0; row < n; ++row) {
    double difference = pseudo_random(seed, row, -1);
    double row_sum = 0;
    for (int column = 0; column < n; ++column) {
      const double element = a[(long{column} * n) + row];
      difference -= element * x[column];
      row_sum += magnitude(element);
    }
    residual = __builtin_fmax(residual, magnitude(difference));
    matrix_norm = __builtin_fmax(matrix_norm, row_sum);
    solution_norm = __builtin_fmax(solution_norm, magnitude(x[row]));
    if (row == n - 1) *finished = omp_get_wtime();
  }
}

double System::relative_residual() const {
  return result_->largest_residual / (result_->matrix_norm * result_->solution_norm);
}
