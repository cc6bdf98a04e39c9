#include "lu_solver.h"

#include <sluice/sluice.h>

#include <cstddef>
#include <stdexcept>
#include <string>

#ifdef WITH_CUSOLVER
#include <cusolverDn.h>

namespace {

cusolverDnHandle_t handle_of(omp_interop_t object) {
  cusolverDnHandle_t handle = sluice_cusolver(object);
  if (handle == nullptr) throw std::runtime_error(sluice_last_error());
  return handle;
}

void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw std::runtime_error("cuSOLVER failed with status " + std::to_string(status));
}

int cusolver_workspace_length(omp_interop_t object, int order) {
  int length = 0;
  check(cusolverDnDgetrf_bufferSize(handle_of(object), order, order, nullptr, order, &length));
  return length;
}

void enqueue_cusolver(omp_interop_t object, LuProblem& problem) {
  const auto& [n, matrix, solution, pivots, workspace, info] = problem;
  cusolverDnHandle_t handle = handle_of(object);
  check(cusolverDnDgetrf(handle, n, n, matrix, n, workspace, pivots, &info[0]));
  check(cusolverDnDgetrs(handle, CUBLAS_OP_N, n, 1, matrix, n, pivots, solution, n, &info[1]));
}

}  // namespace
#endif

#ifdef WITH_LAPACK
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dgetrf_(const int* m, const int* n, double* a, const int* lda, int* pivots, int* info);
void dgetrs_(const char* transpose, const int* n, const int* right_sides, const double* a,
             const int* lda, const int* pivots, double* b, const int* ldb, int* info,
             std::size_t transpose_length);
void openblas_set_num_threads(int threads);
}
// NOLINTEND(readability-identifier-naming)

namespace {

void solve_with_lapack(void* problem) {
  const auto& [n, matrix, solution, pivots, workspace, info] = *static_cast<LuProblem*>(problem);
  const int one = 1;
  dgetrf_(&n, &n, matrix, &n, pivots, &info[0]);
  dgetrs_("N", &n, &one, matrix, &n, pivots, solution, &n, &info[1], 1);
}

void enqueue_lapack(omp_interop_t object, LuProblem& problem) {
  if (sluice_enqueue_host_function(object, solve_with_lapack, &problem) != SLUICE_SUCCESS) {
    throw std::runtime_error(sluice_last_error());
  }
}

}  // namespace
#endif

LuSolver lu_solver_for(omp_interop_t object) {
  [[maybe_unused]] const omp_intptr_t runtime = omp_get_interop_int(object, omp_ipr_fr_id, nullptr);
#ifdef WITH_CUSOLVER
  if (runtime == omp_ifr_cuda) return {"cuSOLVER", cusolver_workspace_length, enqueue_cusolver};
#endif
#ifdef WITH_LAPACK
  if (runtime == SLUICE_IFR_HOST) {
    openblas_set_num_threads(1);  // The systems are the parallelism.
    return {"LAPACK", [](omp_interop_t, int) { return 1; }, enqueue_lapack};
  }
#endif
  throw std::runtime_error(object == omp_interop_none
                               ? "there is no offload device"
                               : "the demo was built without a solver for this device");
}
