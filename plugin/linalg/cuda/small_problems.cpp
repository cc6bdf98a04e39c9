#include "linalg/cuda/small_problems.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/options.h"

namespace sluice::linalg::cuda {
namespace {

// A kernel may have this much on every GPU.
constexpr std::size_t kMostSharedBytes = std::size_t{48} << 10U;

constexpr std::size_t kManyProblems = 2048;

unsigned power_of_two(int least) { return std::bit_ceil(static_cast<unsigned>(least)); }

/// With an odd pitch, the elements of a row lie in different banks of shared memory.
int odd(int rows) { return rows + 1 - (rows % 2); }

}  // namespace

std::optional<SmallLaunch> SmallLaunch::plan(const Batch& batch) {
  if (batch.form.is_empty || !options().small_kernels) return std::nullopt;
  SmallLaunch launch(batch);
  const SmallProblems& job = launch.job_;
  // A lane solves for each unknown.
  if (job.columns == 0 || job.rows < job.columns ||
      std::cmp_greater(std::max(job.columns, job.right_sides), kWarp) ||
      !launch.beats_libraries(batch.size())) {
    return std::nullopt;
  }
  launch.lay_out(batch.size() >= kManyProblems);
  if (job.shared_bytes(launch.element_bytes_) > kMostSharedBytes) return std::nullopt;
  return launch;
}

void SmallLaunch::issue(VendorCalls& calls) {
  job_.count = static_cast<unsigned>(calls.count());
  job_.a = calls.operand_addresses(0);
  const bool has_vector = method_ == Method::lu || job_.right_sides == 0;
  if (has_vector && method_ != Method::cholesky) job_.vector = calls.operand_addresses(1);
  if (job_.right_sides > 0) job_.b = calls.operand_addresses(has_vector ? 2 : 1);
  job_.infos = calls.info_addresses();
  job_.record = calls.record_of_zeros();
  calls.launch(kernel(), job_);
}

SmallLaunch::SmallLaunch(const Batch& batch) : element_bytes_(batch.form.element_bytes()) {
  const Form& form = batch.form;
  const auto set = [&](Method method, int m, int n, int lda, int right_sides = 0, int ldb = 0) {
    method_ = method;
    job_.rows = m;
    job_.columns = n;
    job_.lda = lda;
    job_.right_sides = right_sides;
    job_.ldb = ldb;
  };
  if (form.routine == Routine::getrf) {
    if (const auto [m, n, a, lda] = form.integers<4>(); m == n) set(Method::lu, n, n, lda);
  } else if (form.routine == Routine::gesv) {
    const auto [n, nrhs, a, lda, pivots, b, ldb] = form.integers<7>();
    set(Method::lu, n, n, lda, nrhs, ldb);
  } else if (form.routine == Routine::potrf) {
    const auto [uplo, n, a, lda] = form.integers<4>();
    set(Method::cholesky, n, n, lda);
    job_.is_upper = uplo == 'U';
  } else if (form.routine == Routine::posv) {
    const auto [uplo, n, nrhs, a, lda, b, ldb] = form.integers<7>();
    set(Method::cholesky, n, n, lda, nrhs, ldb);
    job_.is_upper = uplo == 'U';
  } else if (form.routine == Routine::geqrf) {
    const auto [m, n, a, lda] = form.integers<4>();
    set(Method::qr, m, n, lda);
  } else if (form.routine == Routine::gels) {
    const auto [trans, m, n, nrhs, a, lda, b, ldb] = form.integers<8>();
    if (trans == 'N') set(Method::qr, m, n, lda, nrhs, ldb);
  } else if (form.routine == Routine::syevd ||
             (form.routine == Routine::syevj && batch.size() > 1)) {
    // A call by itself keeps Jacobi's method, which finds tiny eigenvalues more accurately.
    const auto [jobz, uplo, n, a, lda] = form.integers<5>();
    set(Method::eigen, n, n, lda);
    job_.is_upper = uplo == 'U';
    job_.wants_vectors = jobz == 'V';
  }
}

// The limits are from measurements on an H200. With few problems, the libraries spread one over
// more threads than a warp has.
bool SmallLaunch::beats_libraries(std::size_t problems) const {
  constexpr int kMostRows = 512;
  constexpr int kMostRowsForColumn = 256;
  constexpr int kLargestSingleEigenproblem = 16;
  constexpr int kMostElementsOfRightSides = 128;
  if (method_ == Method::qr)
    return job_.rows <= std::min(kMostRows, kMostRowsForColumn * job_.columns);
  // cuSOLVER is faster for a small batch too, but then gives some hard matrices vectors that are
  // not orthogonal.
  if (method_ == Method::eigen) return job_.columns <= kLargestSingleEigenproblem || problems > 1;
  return job_.columns * job_.right_sides <= kMostElementsOfRightSides ||
         (method_ == Method::lu && problems >= kManyProblems);
}

void SmallLaunch::lay_out(bool is_many) {
  constexpr int kLeastLanesOfLu = 8;
  constexpr int kRowsForLaneOfQr = 4;
  constexpr int kRowsForLaneOfEigen = 3;
  constexpr int kVectorsOfEigen = 4;
  const int m = job_.rows;
  const int n = job_.columns;
  int elements = 0;
  switch (method_) {
    case Method::lu:
      job_.lanes = power_of_two(std::max(n, kLeastLanesOfLu));
      job_.pitch = n;
      elements = static_cast<int>(job_.lanes) + (n * n);
      break;
    case Method::cholesky:
      job_.lanes = power_of_two(n);
      job_.pitch = odd(n);
      elements = job_.pitch * n;
      break;
    case Method::qr:
      job_.lanes = std::min(power_of_two(std::max(n, m / kRowsForLaneOfQr)), kWarp);
      job_.pitch = m;
      elements = m * (n + job_.right_sides);
      break;
    case Method::eigen:
      // Much of the work is one lane's, so small groups make more use of a warp, but take longer.
      job_.lanes = power_of_two(is_many ? ((n - 1) / kRowsForLaneOfEigen) + 1 : n);
      job_.pitch = odd(n);
      elements = (job_.pitch + kVectorsOfEigen) * n;
      break;
  }
  // The groups of a warp start in different banks of shared memory.
  const auto needed = static_cast<unsigned>(elements);
  const auto banks = static_cast<unsigned>(kWarp * sizeof(float) / element_bytes_);
  job_.shared_elements = needed + ((job_.lanes - needed) % banks);
}

SmallKernel SmallLaunch::kernel() const {
  using enum SmallKernel;
  if (method_ == Method::lu) return job_.lanes == kWarp ? lu_32 : job_.lanes == 16 ? lu_16 : lu_8;
  if (method_ == Method::cholesky) return cholesky;
  return method_ == Method::qr ? qr : eigen;
}

}  // namespace sluice::linalg::cuda
